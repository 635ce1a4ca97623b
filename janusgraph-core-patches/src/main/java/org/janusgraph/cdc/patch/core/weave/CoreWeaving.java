package org.janusgraph.cdc.patch.core.weave;

import com.google.common.collect.ListMultimap;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import net.bytebuddy.asm.Advice;
import org.apache.commons.configuration2.PropertiesConfiguration;
import org.apache.commons.configuration2.builder.fluent.PropertiesBuilderParameters;
import org.janusgraph.cdc.patch.core.CoreHooks;
import org.janusgraph.cdc.patch.core.WovenField;
import org.janusgraph.cdc.weaver.Weaver;
import org.janusgraph.core.PropertyKey;
import org.janusgraph.diskstorage.BackendTransaction;
import org.janusgraph.diskstorage.Entry;
import org.janusgraph.diskstorage.ScanBuffer;
import org.janusgraph.diskstorage.StaticBuffer;
import org.janusgraph.diskstorage.configuration.BasicConfiguration;
import org.janusgraph.diskstorage.configuration.ReadConfiguration;
import org.janusgraph.diskstorage.keycolumnvalue.KeyColumnValueStoreManager;
import org.janusgraph.graphdb.database.IndexSerializer;
import org.janusgraph.graphdb.database.StandardJanusGraph;
import org.janusgraph.graphdb.database.util.IndexAppliesToFunction;
import org.janusgraph.graphdb.internal.InternalRelation;
import org.janusgraph.graphdb.transaction.StandardJanusGraphTx;
import org.janusgraph.graphdb.types.TypeInspector;
import org.jspecify.annotations.Nullable;

/** Build step: where each of {@link CoreHooks} is called from. Not part of the jar. */
public final class CoreWeaving {
    private static final String GRAPH = "org.janusgraph.graphdb.database.StandardJanusGraph";
    private static final String SERIALIZER = "org.janusgraph.graphdb.database.IndexSerializer";
    private static final String BACKEND_TX = "org.janusgraph.diskstorage.BackendTransaction";
    private static final String GZIP =
            "org.janusgraph.graphdb.database.serialize.attribute.StringSerializer$CompressionType$2";

    private CoreWeaving() {}

    public static void main(String[] args) throws IOException {
        new Weaver(Path.of(args[0]), CoreWeaving.class.getClassLoader())
                .advise(
                        "org.janusgraph.graphdb.configuration.builder.GraphDatabaseConfigurationBuilder",
                        "build",
                        1,
                        BeforeConfiguration.class)
                .advise(
                        "org.janusgraph.diskstorage.configuration.builder.ReadConfigurationBuilder",
                        "buildGlobalConfiguration",
                        6,
                        CheckSettings.class)
                .advise(
                        "org.janusgraph.util.system.ConfigurationUtil",
                        "loadPropertiesConfig",
                        List.of(PropertiesBuilderParameters.class, boolean.class),
                        FileLoaded.class)
                .advise(GZIP, "decompress", 2, UnpackText.class)
                .advise(GRAPH, "<init>", 1, GraphOpened.class)
                .advise(GRAPH, "prepareCommitAddRelationMutations", 3, PlanMarkers.class)
                .addField(SERIALIZER, "cdcPolicy", Object.class, WovenField.class)
                .advise(SERIALIZER, "getIndexUpdates", 4, VertexIndexFilter.class)
                .advise(
                        SERIALIZER,
                        "getIndexUpdates",
                        List.of(InternalRelation.class, IndexAppliesToFunction.class, TypeInspector.class),
                        RelationIndexFilter.class)
                .addField(BACKEND_TX, "cdcMarkers", Object.class, WovenField.class)
                .advise(BACKEND_TX, "mutateEdges", 3, WithMarkers.class)
                .advise(BACKEND_TX, "commitIndexes", 0, IndexesCommitted.class)
                .advise("org.janusgraph.graphdb.types.TypeUtil", "hasAnyIndex", 1, ReadBeforeOverwrite.class)
                .advise(
                        "org.janusgraph.graphdb.database.management.ManagementSystem",
                        "commit",
                        0,
                        SchemaCommitted.class)
                .save();
    }

    static final class FileLoaded {
        @Advice.OnMethodExit
        static void exit(@Advice.Return PropertiesConfiguration file) {
            CoreHooks.fileLoaded(file);
        }
    }

    static final class UnpackText {
        @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class)
        static @Nullable String enter(@Advice.Argument(0) ScanBuffer buffer, @Advice.Argument(1) int length) {
            return CoreHooks.unpackText(buffer, length);
        }

        @Advice.OnMethodExit
        static void exit(@Advice.Enter @Nullable String unpacked, @Advice.Return(readOnly = false) String text) {
            if (unpacked != null) {
                text = unpacked;
            }
        }
    }

    static final class BeforeConfiguration {
        @Advice.OnMethodEnter
        static void enter() {
            CoreHooks.beforeConfiguration();
        }
    }

    static final class CheckSettings {
        @Advice.OnMethodEnter
        static void enter(
                @Advice.Argument(0) ReadConfiguration file,
                @Advice.Argument(1) BasicConfiguration parsedFile,
                @Advice.Argument(3) KeyColumnValueStoreManager store) {
            CoreHooks.checkSettings(file, parsedFile, store);
        }
    }

    static final class GraphOpened {
        @Advice.OnMethodExit
        static void exit(@Advice.This StandardJanusGraph graph) {
            CoreHooks.graphOpened(graph);
        }
    }

    static final class PlanMarkers {
        @Advice.OnMethodEnter
        static void enter(
                @Advice.Argument(0) ListMultimap<Object, InternalRelation> mutations,
                @Advice.Argument(1) BackendTransaction backend,
                @Advice.Argument(2) StandardJanusGraphTx tx) {
            CoreHooks.planMarkers(mutations, backend, tx);
        }
    }

    static final class VertexIndexFilter {
        @Advice.OnMethodEnter
        static void enter(
                @Advice.This IndexSerializer serializer,
                @Advice.Argument(value = 2, readOnly = false) IndexAppliesToFunction filter) {
            filter = CoreHooks.indexFilter(serializer, filter);
        }
    }

    static final class RelationIndexFilter {
        @Advice.OnMethodEnter
        static void enter(
                @Advice.This IndexSerializer serializer,
                @Advice.Argument(value = 1, readOnly = false) IndexAppliesToFunction filter) {
            filter = CoreHooks.indexFilter(serializer, filter);
        }
    }

    static final class WithMarkers {
        @Advice.OnMethodEnter
        static void enter(
                @Advice.This BackendTransaction backend,
                @Advice.Argument(0) StaticBuffer row,
                @Advice.Argument(1) List<Entry> additions,
                @Advice.Argument(value = 2, readOnly = false) List<Entry> deletions) {
            deletions = CoreHooks.withMarkers(backend, row, additions, deletions);
        }
    }

    static final class IndexesCommitted {
        @Advice.OnMethodExit
        static void exit(@Advice.This BackendTransaction backend, @Advice.Return Map<String, Throwable> failures) {
            CoreHooks.indexesCommitted(backend, failures);
        }
    }

    static final class ReadBeforeOverwrite {
        @Advice.OnMethodExit
        static void exit(@Advice.Argument(0) PropertyKey key, @Advice.Return(readOnly = false) boolean indexed) {
            indexed = indexed || CoreHooks.mustReadBeforeOverwrite(key);
        }
    }

    static final class SchemaCommitted {
        @Advice.OnMethodExit
        static void exit(@Advice.FieldValue("graph") StandardJanusGraph graph) {
            CoreHooks.schemaCommitted(graph);
        }
    }
}
