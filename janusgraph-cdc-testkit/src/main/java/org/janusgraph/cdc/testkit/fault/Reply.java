package org.janusgraph.cdc.testkit.fault;

import java.util.List;
import java.util.Map;

/** What the client is told. */
public record Reply(int status, Map<String, List<String>> headers, String body) {
    public static Reply json(int status, String body) {
        return new Reply(status, Map.of("content-type", List.of("application/json; charset=UTF-8")), body);
    }

    /** A failure of the whole request, in Elasticsearch's shape. */
    public static Reply error(int status) {
        return json(status, "{\"error\":" + cause(status) + ",\"status\":" + status + "}");
    }

    static String cause(int status) {
        String type =
                switch (status) {
                    case 400 -> "mapper_parsing_exception";
                    case 409 -> "version_conflict_engine_exception";
                    case 429 -> "es_rejected_execution_exception";
                    default -> "exception";
                };
        return "{\"type\":\"" + type + "\",\"reason\":\"injected by the fault proxy\"}";
    }
}
