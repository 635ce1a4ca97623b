package org.janusgraph.cdc.patch.core;

import com.google.common.base.Suppliers;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.janusgraph.core.JanusGraphVertex;
import org.janusgraph.core.PropertyKey;
import org.janusgraph.graphdb.database.StandardJanusGraph;
import org.janusgraph.graphdb.internal.ElementCategory;
import org.janusgraph.graphdb.internal.JanusGraphSchemaCategory;
import org.janusgraph.graphdb.query.QueryUtil;
import org.janusgraph.graphdb.transaction.StandardJanusGraphTx;
import org.janusgraph.graphdb.types.IndexType;
import org.janusgraph.graphdb.types.system.BaseKey;
import org.janusgraph.graphdb.types.vertices.JanusGraphSchemaVertex;

/**
 * Knows which keys' properties can have a document through an indexed meta-property. JanusGraph overwrites such a
 * property without reading it, and then nothing names the old document.
 */
final class PropertyIndexes {
    /** An index that another instance builds on new keys is announced to nobody, so we look again. */
    private static final Duration MAX_AGE = Duration.ofSeconds(1);

    private final StandardJanusGraph graph;
    private final Predicate<IndexType> managed;
    private volatile Supplier<LongPredicate> covered;

    PropertyIndexes(StandardJanusGraph graph, Predicate<IndexType> managed) {
        this.graph = graph;
        this.managed = managed;
        this.covered = freshCache();
    }

    boolean cover(PropertyKey key) {
        return covered.get().test(key.longId());
    }

    void schemaChanged() {
        covered = freshCache();
    }

    private Supplier<LongPredicate> freshCache() {
        return Suppliers.memoizeWithExpiration(this::load, MAX_AGE.toNanos(), TimeUnit.NANOSECONDS);
    }

    private LongPredicate load() {
        StandardJanusGraphTx tx = (StandardJanusGraphTx)
                graph.buildTransaction().skipDBCacheRead().readOnly().start();
        try {
            Set<Long> keys = new HashSet<>();
            for (JanusGraphVertex vertex :
                    QueryUtil.getVertices(tx, BaseKey.SchemaCategory, JanusGraphSchemaCategory.GRAPHINDEX)) {
                IndexType index = ((JanusGraphSchemaVertex) vertex).asIndexType();
                if (index.getElement() == ElementCategory.PROPERTY && managed.test(index)) {
                    if (!index.hasSchemaTypeConstraint()) {
                        return key -> true;
                    }
                    keys.add(((PropertyKey) index.getSchemaTypeConstraint()).longId());
                }
            }
            return keys::contains;
        } catch (IllegalArgumentException | NullPointerException | AssertionError halfWritten) {
            // Another instance is in the middle of committing an index. Reading first is always right.
            return key -> true;
        } finally {
            tx.rollback();
        }
    }
}
