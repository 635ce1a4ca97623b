package org.janusgraph.cdc.patch.cql;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.janusgraph.cdc.patch.core.Marker;
import org.janusgraph.diskstorage.StaticBuffer;

/** Cuts one row's statements into batches without parting a marker from the statement that it explains. */
final class MarkerBatches {
    private MarkerBatches() {}

    /**
     * @param columns the column of each statement, in the same order
     * @param batchSize exceeded only by a group that is larger on its own
     */
    static <S> List<List<S>> regroup(List<StaticBuffer> columns, List<S> statements, int batchSize) {
        Map<StaticBuffer, List<S>> groups = new LinkedHashMap<>();
        for (int i = 0; i < columns.size(); i++) {
            groups.computeIfAbsent(subjectOf(columns.get(i)), column -> new ArrayList<>())
                    .add(statements.get(i));
        }
        List<List<S>> batches = new ArrayList<>();
        List<S> batch = null;
        for (List<S> group : groups.values()) {
            if (batch == null || batch.size() + group.size() > batchSize) {
                batch = new ArrayList<>();
                batches.add(batch);
            }
            batch.addAll(group);
        }
        return batches;
    }

    private static StaticBuffer subjectOf(StaticBuffer column) {
        StaticBuffer explained = Marker.isMarker(column) ? Marker.parse(column).column() : null;
        return explained != null ? explained : Marker.cut(column);
    }
}
