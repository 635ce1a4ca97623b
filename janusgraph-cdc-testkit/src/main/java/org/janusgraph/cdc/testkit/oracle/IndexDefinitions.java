package org.janusgraph.cdc.testkit.oracle;

import static org.janusgraph.graphdb.configuration.GraphDatabaseConfiguration.INDEX_BACKEND;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.janusgraph.cdc.testkit.oracle.IndexDefinition.Field;
import org.janusgraph.cdc.testkit.stack.Elasticsearch;
import org.janusgraph.core.Cardinality;
import org.janusgraph.core.JanusGraphTransaction;
import org.janusgraph.core.JanusGraphVertex;
import org.janusgraph.core.PropertyKey;
import org.janusgraph.core.schema.Mapping;
import org.janusgraph.core.schema.SchemaStatus;
import org.janusgraph.diskstorage.configuration.Configuration;
import org.janusgraph.diskstorage.es.ElasticSearchIndex;
import org.janusgraph.diskstorage.mixed.utils.MixedIndexUtilsConfigOptions;
import org.janusgraph.diskstorage.solr.SolrIndex;
import org.janusgraph.graphdb.configuration.GraphDatabaseConfiguration;
import org.janusgraph.graphdb.database.StandardJanusGraph;
import org.janusgraph.graphdb.database.util.IndexRecordUtil;
import org.janusgraph.graphdb.internal.JanusGraphSchemaCategory;
import org.janusgraph.graphdb.query.QueryUtil;
import org.janusgraph.graphdb.transaction.StandardJanusGraphTx;
import org.janusgraph.graphdb.types.MixedIndexType;
import org.janusgraph.graphdb.types.ParameterIndexField;
import org.janusgraph.graphdb.types.ParameterType;
import org.janusgraph.graphdb.types.system.BaseKey;
import org.janusgraph.graphdb.types.vertices.JanusGraphSchemaVertex;

/** Reads the mixed indexes from the stored schema. */
final class IndexDefinitions {
    private static final String EXPIRY_FIELD = "cdc_expires_at";
    private static final String DUAL_FIELD_SUFFIX = "__STRING";
    private static final String LUCENE_DUAL_FIELD_SUFFIX = "_____s";
    private static final Set<SchemaStatus> UNMAINTAINED = Set.of(SchemaStatus.DISABLED, SchemaStatus.DISCARDED);

    private IndexDefinitions() {}

    static List<IndexDefinition> read(StandardJanusGraph graph) {
        forgetSchema(graph);
        Configuration settings = graph.getConfiguration().getConfiguration();
        List<IndexDefinition> indexes = new ArrayList<>();
        UncachedRead.run(graph, tx -> {
            for (JanusGraphVertex vertex : schemaVertices(tx, JanusGraphSchemaCategory.GRAPHINDEX)) {
                if (((JanusGraphSchemaVertex) vertex).asIndexType() instanceof MixedIndexType index) {
                    indexes.add(define(index, settings.restrictTo(index.getBackingIndexName())));
                }
            }
        });
        // An index with nothing left to maintain may keep old documents, or be gone.
        indexes.removeIf(index -> index.fields().isEmpty());
        return indexes;
    }

    /** Another instance's schema change reaches this one late, or never. */
    private static void forgetSchema(StandardJanusGraph graph) {
        UncachedRead.run(graph, tx -> {
            for (JanusGraphSchemaCategory category : JanusGraphSchemaCategory.values()) {
                schemaVertices(tx, category)
                        .forEach(vertex -> graph.getSchemaCache().expireSchemaElement((Long) vertex.id()));
            }
        });
    }

    private static Iterable<JanusGraphVertex> schemaVertices(
            JanusGraphTransaction tx, JanusGraphSchemaCategory category) {
        return QueryUtil.getVertices((StandardJanusGraphTx) tx, BaseKey.SchemaCategory, category);
    }

    private static IndexDefinition define(MixedIndexType index, Configuration backend) {
        boolean lucene = backend.get(INDEX_BACKEND).equals("lucene");
        boolean solr = backend.get(INDEX_BACKEND).equals("solr");
        List<Field> fields = new ArrayList<>();
        Set<String> ignored = new HashSet<>(Set.of(EXPIRY_FIELD));
        for (ParameterIndexField field : index.getFieldKeys()) {
            PropertyKey key = field.getFieldKey();
            Mapping mapping = ParameterType.MAPPING.findParameter(field.getParameters(), Mapping.DEFAULT);
            String name = IndexRecordUtil.key2Field(field);
            List<String> names = mapping == Mapping.TEXTSTRING
                    ? List.of(
                            name,
                            solr
                                    ? name.replaceAll("_t$", "_s")
                                    : name + (lucene ? LUCENE_DUAL_FIELD_SUFFIX : DUAL_FIELD_SUFFIX))
                    : List.of(name);
            if (UNMAINTAINED.contains(field.getStatus())) {
                ignored.addAll(names);
                continue;
            }
            ValueEncoder encoder =
                    new ValueEncoder(mapping, MixedIndexUtilsConfigOptions.buildBKDCircleProcessor(backend));
            names.forEach(
                    each -> fields.add(new Field(each, key.name(), key.cardinality() != Cardinality.SINGLE, encoder)));
        }
        return new IndexDefinition(
                index.getName(),
                Elasticsearch.indexOf(ElasticSearchIndex.determineIndexName(backend), index.getStoreName()),
                lucene ? Path.of(backend.get(GraphDatabaseConfiguration.INDEX_DIRECTORY), index.getStoreName()) : null,
                solr ? backend.get(SolrIndex.HTTP_URLS)[0] + "/" + index.getStoreName() : null,
                index.getElement(),
                index.hasSchemaTypeConstraint()
                        ? index.getSchemaTypeConstraint().name()
                        : null,
                fields,
                ignored);
    }
}
