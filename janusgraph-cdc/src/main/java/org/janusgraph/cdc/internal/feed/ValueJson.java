package org.janusgraph.cdc.internal.feed;

import com.fasterxml.jackson.core.JsonGenerator;
import com.google.common.collect.ImmutableMap;
import com.google.common.primitives.Primitives;
import java.io.IOException;
import java.lang.reflect.Array;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.tinkerpop.shaded.jackson.databind.JsonNode;
import org.apache.tinkerpop.shaded.jackson.databind.node.ArrayNode;
import org.apache.tinkerpop.shaded.jackson.databind.node.ObjectNode;
import org.janusgraph.core.attribute.Geoshape;
import org.janusgraph.diskstorage.StaticBuffer;
import org.janusgraph.graphdb.database.serialize.Serializer;
import org.jspecify.annotations.Nullable;

/** A property value as {@code value} and {@code value_type}, in a form that loses nothing in any JSON reader. */
final class ValueJson {
    private static final String OTHER = "serialized:";
    private static final Map<Class<?>, String> NAMES = ImmutableMap.<Class<?>, String>builder()
            .put(String.class, "string")
            .put(Character.class, "char")
            .put(Boolean.class, "bool")
            .put(Byte.class, "byte")
            .put(Short.class, "short")
            .put(Integer.class, "int")
            .put(Long.class, "long")
            .put(Float.class, "float")
            .put(Double.class, "double")
            .put(Date.class, "date")
            .put(Instant.class, "instant")
            .put(Duration.class, "duration")
            .put(UUID.class, "uuid")
            .put(Geoshape.class, "geo")
            .put(byte[].class, "bytes")
            .put(HashMap.class, "map")
            .put(ObjectNode.class, "json")
            .put(ArrayNode.class, "json")
            .put(Object.class, "any")
            .build();

    private final Serializer serializer;

    ValueJson(Serializer serializer) {
        this.serializer = serializer;
    }

    static String typeName(Class<?> type) {
        String name = NAMES.get(type);
        if (name == null && type.isArray()) {
            name = NAMES.get(Primitives.wrap(type.getComponentType()));
            return name == null ? OTHER + type.getName() : name + "[]";
        }
        return name == null ? OTHER + type.getName() : name;
    }

    void writeFields(JsonGenerator out, @Nullable Object value) throws IOException {
        String type = typeOf(value);
        out.writeFieldName("value");
        if (type.startsWith(OTHER)) {
            out.writeBinary(serializer
                    .getDataOutput(64)
                    .writeObjectNotNull(value)
                    .getStaticBuffer()
                    .as(StaticBuffer.ARRAY_FACTORY));
        } else {
            write(out, value);
        }
        out.writeStringField("value_type", type);
    }

    /** A map is stored by Java's serialization, so it can hold what has no serializer of its own. */
    private static String typeOf(@Nullable Object value) {
        if (value instanceof HashMap) {
            Map<?, ?> map = (Map<?, ?>) value;
            if (Stream.concat(map.keySet().stream(), map.values().stream())
                    .anyMatch(member -> typeOf(member).startsWith(OTHER))) {
                return OTHER + value.getClass().getName();
            }
        }
        return value == null ? "null" : typeName(value.getClass());
    }

    void writeObject(JsonGenerator out, String name, @Nullable Object value) throws IOException {
        out.writeObjectFieldStart(name);
        writeFields(out, value);
        out.writeEndObject();
    }

    private void write(JsonGenerator out, @Nullable Object value) throws IOException {
        if (value instanceof Long
                || value instanceof Instant
                || value instanceof Duration
                || value instanceof JsonNode) {
            // As text, since many readers round a number to 53 bits.
            out.writeString(value.toString());
        } else if (value instanceof Date) {
            out.writeString(((Date) value).toInstant().toString());
        } else if (value instanceof Geoshape) {
            out.writeObject(GeoJson.of(((Geoshape) value).getShape()));
        } else if (value instanceof Map) {
            out.writeStartArray();
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                out.writeStartObject();
                writeObject(out, "key", entry.getKey());
                writeFields(out, entry.getValue());
                out.writeEndObject();
            }
            out.writeEndArray();
        } else if (value != null && value.getClass().isArray() && !(value instanceof byte[])) {
            out.writeStartArray();
            for (int i = 0; i < Array.getLength(value); i++) {
                write(out, Array.get(value, i));
            }
            out.writeEndArray();
        } else if (value instanceof String) {
            out.writeString((String) value);
        } else {
            // Jackson writes NaN and the infinities as text, and bytes as Base64.
            out.writeObject(value);
        }
    }
}
