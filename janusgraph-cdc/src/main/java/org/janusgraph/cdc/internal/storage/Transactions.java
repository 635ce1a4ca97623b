package org.janusgraph.cdc.internal.storage;

import java.time.Instant;
import org.janusgraph.cdc.failure.OutageException;
import org.janusgraph.diskstorage.BackendException;
import org.janusgraph.diskstorage.keycolumnvalue.KeyColumnValueStore;
import org.janusgraph.diskstorage.keycolumnvalue.StoreTransaction;
import org.janusgraph.diskstorage.util.StandardBaseTransactionConfig;
import org.janusgraph.diskstorage.util.time.TimestampProvider;

/** Short transactions on JanusGraph's own storage API. Each ends at once, since an embedded back end holds locks for it. */
public final class Transactions {
    private final Storage storage;
    private final TimestampProvider clock;

    public Transactions(Storage storage, TimestampProvider clock) {
        this.storage = storage;
        this.clock = clock;
    }

    /** What to do in a transaction. */
    public interface Work<T> {
        T run(StoreTransaction tx) throws BackendException;
    }

    public KeyColumnValueStore open(String table) {
        try {
            return storage.manager().openDatabase(table);
        } catch (BackendException e) {
            throw outage(e);
        }
    }

    /** @param time of its writes. Of two writes to a cell, a distributed back end keeps the one with the later time. */
    public StoreTransaction begin(Instant time) throws BackendException {
        return storage.manager()
                .beginTransaction(new StandardBaseTransactionConfig.Builder()
                        .timestampProvider(clock)
                        .customOptions(storage.consistentTransaction())
                        .commitTime(time)
                        .build());
    }

    public <T> T run(Instant time, Work<T> work) {
        try {
            StoreTransaction tx = begin(time);
            T result;
            try {
                result = work.run(tx);
            } catch (BackendException | RuntimeException e) {
                tx.rollback();
                throw e;
            }
            tx.commit();
            return result;
        } catch (BackendException | RuntimeException e) {
            throw outage(e);
        }
    }

    public <T> T read(Work<T> work) {
        return run(Instant.EPOCH, work);
    }

    public OutageException outage(Exception cause) {
        return new OutageException(storage.serverName(), cause);
    }
}
