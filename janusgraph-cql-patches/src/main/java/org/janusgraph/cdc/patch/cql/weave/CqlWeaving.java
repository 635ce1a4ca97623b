package org.janusgraph.cdc.patch.cql.weave;

import com.datastax.oss.driver.api.core.cql.BatchableStatement;
import com.datastax.oss.driver.api.core.cql.BoundStatement;
import io.vavr.collection.Iterator;
import io.vavr.collection.Seq;
import java.io.IOException;
import java.nio.file.Path;
import net.bytebuddy.asm.Advice;
import org.janusgraph.cdc.patch.cql.CapturingCqlStore;
import org.janusgraph.cdc.patch.cql.CqlHooks;
import org.janusgraph.cdc.weaver.Weaver;
import org.janusgraph.diskstorage.cql.CQLKeyColumnValueStore;
import org.janusgraph.diskstorage.cql.CQLStoreManager;
import org.janusgraph.diskstorage.keycolumnvalue.KCVMutation;
import org.janusgraph.diskstorage.keycolumnvalue.KeyColumnValueStore;

/** Build step: where each of {@link CqlHooks} is called from. Not part of the jar. */
public final class CqlWeaving {
    private static final String MANAGER = "org.janusgraph.diskstorage.cql.CQLStoreManager";

    private CqlWeaving() {}

    public static void main(String[] args) throws IOException {
        new Weaver(Path.of(args[0]), CqlWeaving.class.getClassLoader())
                .implement(MANAGER, CapturingCqlStore.class)
                .advise(MANAGER, "<init>", 5, BeforeConnecting.class)
                .advise(MANAGER, "openDatabase", 2, TableOpened.class)
                .advise(
                        "org.janusgraph.diskstorage.cql.function.mutate.CQLMutateManyUnloggedFunction",
                        "toGroupedBatchableStatementsSequenceIterator",
                        4,
                        Batches.class)
                .save();
    }

    static final class BeforeConnecting {
        @Advice.OnMethodEnter
        static void enter() {
            CqlHooks.beforeConnecting();
        }
    }

    static final class TableOpened {
        @Advice.OnMethodExit
        static void exit(@Advice.This CQLStoreManager manager, @Advice.Return KeyColumnValueStore table) {
            CqlHooks.tableOpened(manager, table);
        }
    }

    static final class Batches {
        @Advice.OnMethodExit
        static void exit(
                @Advice.Argument(1) KCVMutation row,
                @Advice.Argument(2) CQLKeyColumnValueStore table,
                @Advice.FieldValue("batchSize") int batchSize,
                @Advice.Return(readOnly = false) Iterator<Seq<BatchableStatement<BoundStatement>>> batches) {
            batches = CqlHooks.batches(table, row, batches, batchSize);
        }
    }
}
