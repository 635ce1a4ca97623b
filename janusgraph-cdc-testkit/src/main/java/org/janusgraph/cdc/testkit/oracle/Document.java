package org.janusgraph.cdc.testkit.oracle;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.apache.tinkerpop.gremlin.structure.Element;
import org.janusgraph.cdc.testkit.oracle.IndexDefinition.Field;

/** A document in a form that {@code equals} can compare: each field's values as sorted text, and no empty fields. */
record Document(Map<String, List<String>> fields) {
    static final Document EMPTY = new Document(Map.of());

    static Document fromElement(IndexDefinition index, Element element) {
        Map<String, List<String>> fields = new TreeMap<>();
        for (Field field : index.fields()) {
            List<JsonNode> values = new ArrayList<>();
            element.values(field.key())
                    .forEachRemaining(value -> values.add(field.encoder().encode(value)));
            put(fields, field.name(), values);
        }
        return new Document(fields);
    }

    /** Keeps fields that the index does not define, so that they show up as stale. */
    static Document fromSource(IndexDefinition index, JsonNode source) {
        Map<String, List<String>> fields = new TreeMap<>();
        source.fieldNames().forEachRemaining(name -> {
            JsonNode value = source.path(name);
            if (index.ignoredFields().contains(name) || value.isNull()) {
                return;
            }
            List<JsonNode> values = new ArrayList<>();
            // A single point is an array too, and its order matters.
            if (value.isArray() && index.isMultiValued(name)) {
                value.forEach(values::add);
            } else {
                values.add(value);
            }
            put(fields, name, values);
        });
        return new Document(fields);
    }

    boolean isEmpty() {
        return fields.isEmpty();
    }

    List<String> values(String field) {
        return fields.getOrDefault(field, List.of());
    }

    private static void put(Map<String, List<String>> fields, String name, List<JsonNode> values) {
        if (!values.isEmpty()) {
            fields.put(name, values.stream().map(Document::canonical).sorted().toList());
        }
    }

    /** Equal for JSON that differs only in key order or in how a number is spelled. */
    private static String canonical(JsonNode value) {
        if (value.isArray()) {
            StringJoiner items = new StringJoiner(",", "[", "]");
            value.forEach(item -> items.add(canonical(item)));
            return items.toString();
        }
        if (value.isObject()) {
            Map<String, String> members = new TreeMap<>();
            value.fieldNames().forEachRemaining(name -> members.put(name, canonical(value.path(name))));
            return members.toString();
        }
        if (value.isFloatingPointNumber() && Double.isFinite(value.doubleValue())) {
            return BigDecimal.valueOf(value.doubleValue()).stripTrailingZeros().toPlainString();
        }
        return value.isNumber() ? value.asText() : value.toString();
    }
}
