package org.janusgraph.cdc.testkit.fault;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.janusgraph.cdc.testkit.stack.Unchecked;

/**
 * One operation of a bulk request: {@code index}, {@code create}, {@code update} or {@code delete}. The text is its
 * one or two lines as sent. The index is empty if only the request's path names it.
 */
public record BulkItem(String action, String index, String id, String text) {
    private static final ObjectMapper JSON = new ObjectMapper();

    static List<BulkItem> parse(String body) {
        List<BulkItem> items = new ArrayList<>();
        Iterator<String> lines = body.lines().filter(line -> !line.isBlank()).iterator();
        while (lines.hasNext()) {
            String header = lines.next();
            JsonNode parsed = Unchecked.get(() -> JSON.readTree(header));
            String action = parsed.fieldNames().next();
            JsonNode target = parsed.path(action);
            String text = header + "\n" + (action.equals("delete") ? "" : lines.next() + "\n");
            items.add(new BulkItem(
                    action, target.path("_index").asText(), target.path("_id").asText(), text));
        }
        return items;
    }
}
