package org.janusgraph.cdc.internal.feed;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.janusgraph.core.attribute.Geoshape;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.geom.Polygon;
import org.locationtech.spatial4j.shape.Circle;
import org.locationtech.spatial4j.shape.Point;
import org.locationtech.spatial4j.shape.Rectangle;
import org.locationtech.spatial4j.shape.Shape;
import org.locationtech.spatial4j.shape.ShapeCollection;
import org.locationtech.spatial4j.shape.impl.BufferedLineString;
import org.locationtech.spatial4j.shape.jts.JtsGeometry;

/** JanusGraph's own GeoJSON and WKT round coordinates, and turn a box into a polygon. */
final class GeoJson {
    private GeoJson() {}

    static Map<String, Object> of(Shape shape) {
        if (shape instanceof Point) {
            return typed("Point", "coordinates", position((Point) shape));
        } else if (shape instanceof Circle) {
            Geoshape circle = Geoshape.geoshape(shape);
            return ImmutableMap.of(
                    "type", "Circle", "coordinates", position(shape.getCenter()), "radius_km", circle.getRadius());
        } else if (shape instanceof Rectangle) {
            Rectangle box = (Rectangle) shape;
            return typed(
                    "Box",
                    "coordinates",
                    List.of(List.of(box.getMinX(), box.getMinY()), List.of(box.getMaxX(), box.getMaxY())));
        } else if (shape instanceof BufferedLineString) {
            return typed(
                    "LineString",
                    "coordinates",
                    Lists.transform(((BufferedLineString) shape).getPoints(), GeoJson::position));
        } else if (shape instanceof ShapeCollection) {
            return typed(
                    "GeometryCollection",
                    "geometries",
                    Lists.transform(((ShapeCollection<?>) shape).getShapes(), GeoJson::of));
        }
        return of(((JtsGeometry) shape).getGeom());
    }

    private static Map<String, Object> of(Geometry geometry) {
        String type = geometry.getGeometryType();
        return type.equals("GeometryCollection")
                ? typed(type, "geometries", parts(geometry, GeoJson::of))
                : typed(type, "coordinates", coordinates(geometry));
    }

    private static Object coordinates(Geometry geometry) {
        if (geometry.getGeometryType().startsWith("Multi")) {
            return parts(geometry, GeoJson::coordinates);
        } else if (geometry instanceof Polygon) {
            return parts(geometry.getBoundary(), GeoJson::coordinates);
        }
        List<Coordinate> points = List.of(geometry.getCoordinates());
        List<List<Double>> positions = Lists.transform(points, point -> List.of(point.x, point.y));
        return geometry.getDimension() == 0 ? positions.get(0) : positions;
    }

    private static List<Object> parts(Geometry geometry, Function<Geometry, Object> form) {
        return IntStream.range(0, geometry.getNumGeometries())
                .mapToObj(geometry::getGeometryN)
                .map(form)
                .collect(Collectors.toList());
    }

    private static List<Double> position(Point point) {
        return List.of(point.getX(), point.getY());
    }

    private static Map<String, Object> typed(String type, String member, Object content) {
        return ImmutableMap.of("type", type, member, content);
    }
}
