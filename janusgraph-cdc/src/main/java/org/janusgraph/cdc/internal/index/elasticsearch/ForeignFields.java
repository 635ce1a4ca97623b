package org.janusgraph.cdc.internal.index.elasticsearch;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.janusgraph.cdc.internal.index.StoredDocument;
import org.janusgraph.cdc.internal.schema.ManagedIndex;
import org.janusgraph.diskstorage.es.ElasticSearchConstants;

/** The fields that someone else has added to an index's documents. A synchronous write leaves them, and so do we. */
final class ForeignFields {
    private final Set<String> own = new HashSet<>();
    private volatile boolean seen;

    ForeignFields(ManagedIndex index) {
        own.add(StoredDocument.expiryFieldOf(index));
        index.fieldNames().forEach(name -> own.addAll(StoredDocument.namesOf(name)));
    }

    /** A field is mapped before any document has it. So if this runs after the fence, it misses none. */
    boolean mayExist(Supplier<JsonNode> mappings) {
        if (!seen && mayBeUnder(mappings.get(), "")) {
            seen = true;
        }
        return seen;
    }

    private boolean mayBeUnder(JsonNode object, String prefix) {
        if (Set.of("false", "runtime").contains(object.path("dynamic").asText())
                || !object.path("enabled").asBoolean(true)) {
            return true;
        }
        return object.path("properties").properties().stream().anyMatch(field -> {
            String name = prefix + field.getKey();
            return !own.contains(name)
                    && !isCatchAll(name, field.getValue())
                    && (!field.getValue().has("properties") || mayBeUnder(field.getValue(), name + "."));
        });
    }

    /** JanusGraph has every field copied to this one, which no document holds itself. */
    private static boolean isCatchAll(String name, JsonNode mapping) {
        return name.equals(ElasticSearchConstants.CUSTOM_ALL_FIELD)
                && mapping.path("type").asText().equals("text");
    }

    Map<String, Object> in(JsonNode source) {
        Map<String, Object> foreign = new LinkedHashMap<>();
        source.properties().stream()
                .filter(field -> !own.contains(field.getKey()))
                .forEach(field -> foreign.put(field.getKey(), field.getValue()));
        return foreign;
    }
}
