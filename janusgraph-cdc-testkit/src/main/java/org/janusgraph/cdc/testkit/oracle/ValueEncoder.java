package org.janusgraph.cdc.testkit.oracle;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.janusgraph.cdc.testkit.stack.Unchecked;
import org.janusgraph.core.attribute.Geoshape;
import org.janusgraph.core.schema.Mapping;
import org.janusgraph.diskstorage.mixed.utils.processor.CircleProcessor;
import org.locationtech.spatial4j.shape.Rectangle;

/** The JSON that a synchronous write stores for a value. {@code OracleIT} holds it to that. */
record ValueEncoder(Mapping mapping, CircleProcessor circles) {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
    private static final DateTimeFormatter DATE = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd'T'HH:mm:ss.SSSxxx", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    JsonNode encode(Object value) {
        if (value instanceof Float || value instanceof Double) {
            return NODES.numberNode(((Number) value).doubleValue());
        } else if (value instanceof Number number) {
            return NODES.numberNode(number.longValue());
        } else if (value instanceof Boolean flag) {
            return NODES.booleanNode(flag);
        } else if (value instanceof Date date) {
            return encode(date.toInstant());
        } else if (value instanceof Instant instant) {
            return NODES.textNode(DATE.format(instant));
        } else if (value instanceof Geoshape shape) {
            return geoshape(shape);
        }
        return NODES.textNode(value.toString());
    }

    private JsonNode geoshape(Geoshape original) {
        // BKD trees hold no circles, so JanusGraph stores a stand-in.
        boolean standIn = mapping == Mapping.BKD && original.getType() == Geoshape.Type.CIRCLE;
        Geoshape shape = standIn ? circles.process(original) : original;
        return switch (shape.getType()) {
            case POINT -> mapping == Mapping.DEFAULT ? geoJson(shape).path("coordinates") : geoJson(shape);
            case BOX -> envelope(shape.getShape().getBoundingBox());
            case CIRCLE -> circle(geoJson(shape));
            default -> geoJson(shape);
        };
    }

    private static JsonNode envelope(Rectangle box) {
        List<Double> topLeft = List.of(box.getMinX(), box.getMaxY());
        List<Double> bottomRight = List.of(box.getMaxX(), box.getMinY());
        return JSON.valueToTree(Map.of("type", "envelope", "coordinates", List.of(topLeft, bottomRight)));
    }

    private static JsonNode circle(ObjectNode circle) {
        String unit = circle.remove("properties").path("radius_units").asText();
        return circle.put("radius", circle.path("radius").asText() + unit);
    }

    private static ObjectNode geoJson(Geoshape shape) {
        return JSON.valueToTree(Unchecked.get(shape::toMap));
    }
}
