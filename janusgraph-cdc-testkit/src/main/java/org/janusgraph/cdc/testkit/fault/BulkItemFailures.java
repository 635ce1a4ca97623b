package org.janusgraph.cdc.testkit.fault;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.janusgraph.cdc.testkit.stack.Unchecked;

/** Keeps chosen items of a bulk request from the server, and reports them as failed in their places in the reply. */
final class BulkItemFailures implements Interceptor {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Predicate<BulkItem> chosen;
    private final int status;

    BulkItemFailures(Predicate<BulkItem> chosen, int status) {
        this.chosen = chosen;
        this.status = status;
    }

    @Override
    public Reply handle(Request request, Function<Request, Reply> forward) {
        List<BulkItem> items = request.bulkItems();
        // Asked once per item, so that the predicate may count.
        List<Boolean> fails = items.stream().map(chosen::test).toList();
        if (!fails.contains(true)) {
            return forward.apply(request);
        }
        StringBuilder others = new StringBuilder();
        for (int i = 0; i < items.size(); i++) {
            others.append(fails.get(i) ? "" : items.get(i).text());
        }
        Reply real =
                others.isEmpty() ? Reply.json(200, "{\"took\":0}") : forward.apply(request.withBody(others.toString()));
        if (real.status() != 200) {
            return real;
        }

        ObjectNode reply = (ObjectNode) parse(real.body());
        Iterator<JsonNode> realItems = reply.path("items").elements();
        ArrayNode merged = reply.put("errors", true).putArray("items");
        for (int i = 0; i < items.size(); i++) {
            if (fails.get(i)) {
                merged.add(failure(items.get(i)));
            } else if (realItems.hasNext()) { // A filter_path can leave items out.
                merged.add(realItems.next());
            }
        }
        return new Reply(200, real.headers(), reply.toString());
    }

    private JsonNode failure(BulkItem item) {
        ObjectNode result = JSON.createObjectNode();
        result.putObject(item.action())
                .put("_index", item.index())
                .put("_id", item.id())
                .put("status", status)
                .set("error", parse(Reply.cause(status)));
        return result;
    }

    private static JsonNode parse(String json) {
        return Unchecked.get(() -> JSON.readTree(json));
    }
}
