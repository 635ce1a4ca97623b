package org.janusgraph.cdc.internal.scan;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.janusgraph.cdc.audit.Report;
import org.janusgraph.cdc.internal.change.Change;
import org.janusgraph.cdc.internal.schema.ManagedIndex;
import org.janusgraph.diskstorage.StaticBuffer;
import org.janusgraph.diskstorage.util.StaticArrayBuffer;

/** A document that differed from its element at one look. */
final class Difference {
    final Change change;
    final ManagedIndex index;
    final Report.Count kind;

    /** The differing fields, each with a hash of the two values. */
    final Map<String, Integer> fields;

    Difference(Change change, ManagedIndex index, Report.Count kind, Map<String, Integer> fields) {
        // A column shares its cell's bytes, and many suspects wait at once.
        List<StaticBuffer> columns = change.columns().stream()
                .<StaticBuffer>map(column -> StaticArrayBuffer.of(column.getBytes(0, column.length())))
                .collect(Collectors.toList());
        this.change = Change.ofDocuments(change.element(), Set.of(index.id()), columns);
        this.index = index;
        this.kind = kind;
        this.fields = fields;
    }

    /** A change on its way does not show the same wrong value for the same right one twice, seconds apart. */
    boolean confirms(Difference earlier) {
        return kind == earlier.kind
                && (kind != Report.Count.STALE || !Collections.disjoint(fields.entrySet(), earlier.fields.entrySet()));
    }
}
