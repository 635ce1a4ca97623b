package org.janusgraph.cdc.testkit.simulation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.janusgraph.cdc.failure.OutageException;
import org.janusgraph.cdc.internal.index.DocumentWrite;
import org.janusgraph.cdc.internal.index.IndexAdmin;
import org.janusgraph.cdc.internal.index.IndexHistory;
import org.janusgraph.cdc.internal.index.IndexReader;
import org.janusgraph.cdc.internal.index.IndexWriter;
import org.janusgraph.cdc.internal.index.StoredDocument;
import org.janusgraph.cdc.internal.read.Document;
import org.janusgraph.cdc.internal.schema.ManagedIndex;
import org.jspecify.annotations.Nullable;

/** One worker's connection to the {@link SearchServer}. */
final class SimulatedIndex implements IndexWriter {
    private final Set<ManagedIndex> checked = new HashSet<>();
    private final Scheduler scheduler;
    private final WorkerProcess process;
    private final SearchServer server;
    private final IndexHistory history;

    SimulatedIndex(Scheduler scheduler, WorkerProcess process, SearchServer server, IndexHistory history) {
        this.scheduler = scheduler;
        this.process = process;
        this.server = server;
        this.history = history;
    }

    private <T> T request(ManagedIndex index, Function<VersionedStore, T> work) {
        process.travel(false);
        if (scheduler.nanos() < server.downUntilNanos) {
            throw outage("down");
        }
        T result = work.apply(server.store(index.store()));
        process.travel(false);
        if (server.unreliable && scheduler.oneIn(25)) {
            throw outage("the reply was lost");
        }
        return result;
    }

    private static OutageException outage(String problem) {
        return new OutageException("Index", problem);
    }

    @Override
    public Duration versionMemory(ManagedIndex index) {
        if (!checked.contains(index)) {
            checkHistory(index);
        }
        return VersionedStore.VERSION_MEMORY;
    }

    @Override
    public long[] versions(ManagedIndex index, List<String> documentIds) {
        return request(
                index,
                store -> documentIds.stream().mapToLong(store::visibleVersion).toArray());
    }

    private record Action(
            DocumentWrite write,
            String id,
            long version,
            long fencedAtNanos,
            @Nullable ObjectNode source) {}

    @Override
    public void write(ManagedIndex index, List<DocumentWrite> writes) {
        List<Action> actions = writes.stream()
                .filter(DocumentWrite::beginSending)
                .map(write -> new Action(
                        write,
                        write.id(),
                        write.version() + 1,
                        write.fencedAtNanos(),
                        VersionedStore.sourceOf(write.document().entries(), index.fieldInformation())))
                .toList();
        if (server.unreliable && scheduler.oneIn(12)) {
            server.lateWrites++;
            scheduler.after(scheduler.upTo(4_000), () -> {
                server.lateWrites--;
                actions.forEach(
                        action -> apply(server.store(index.store()), action, () -> server.overtakenUnseen = true));
            });
            throw outage("the request timed out");
        }
        List<Runnable> verdicts = request(index, store -> {
            requireWritable(store);
            // The rest get no verdict, as from a server that is overloaded.
            return actions.stream()
                    .filter(action -> !server.unreliable || !scheduler.oneIn(15))
                    .map(action -> apply(store, action, () -> server.overtakers.add(process)))
                    .toList();
        });
        verdicts.forEach(Runnable::run);
    }

    /** Returns what the reply says. */
    private Runnable apply(VersionedStore store, Action action, Runnable onOvertaking) {
        long current = store.rememberedVersion(action.id());
        scheduler.note(process.name + (action.source() == null ? " deletes " : " writes ")
                + action.write().index() + "/" + action.id() + " v" + action.version() + " over v" + current);
        if (action.version() <= current) {
            return () -> action.write().conflict(current);
        }
        if (store.hasLostAVersionSince(action.id(), action.fencedAtNanos())) {
            onOvertaking.run();
            // No writer confirms a write against a restore.
            server.overtakenUnseen |= store.restoredAtNanos > action.fencedAtNanos();
        }
        store.put(action.id(), action.version(), action.source());
        return action.write()::stored;
    }

    private boolean requireWritable(VersionedStore store) {
        if (scheduler.nanos() < store.blockedUntilNanos) {
            throw outage("blocked");
        }
        return true;
    }

    @Override
    public void probe(ManagedIndex index) {
        request(index, this::requireWritable);
    }

    @Override
    public void checkHistory(ManagedIndex index) {
        history.check(
                index,
                () -> request(index, VersionedStore::identity),
                identity -> new IndexHistory.Position(index.store(), identity.toString()));
        checked.add(index);
    }

    @Override
    public void refresh(ManagedIndex index) {}

    @Override
    public long count(ManagedIndex index) {
        return request(index, store -> store.documents().size());
    }

    @Override
    public void forEachId(ManagedIndex index, Consumer<String> sink) {
        request(index, VersionedStore::documents).keySet().forEach(sink);
    }

    @Override
    public List<String> expired(ManagedIndex index, Instant now, Set<String> except, int limit) {
        return List.of();
    }

    @Override
    public Optional<IndexReader> reader(ManagedIndex index) {
        return Optional.of(new Reader(index));
    }

    private final class Reader implements IndexReader, IndexAdmin {
        private final ManagedIndex index;

        Reader(ManagedIndex index) {
            this.index = index;
        }

        @Override
        public IndexAdmin admin() {
            return this;
        }

        @Override
        public StoredDocument expected(Document document, ManagedIndex of) {
            return stored(VersionedStore.sourceOf(document.entries(), of.fieldInformation()));
        }

        private StoredDocument stored(@Nullable JsonNode source) {
            return new StoredDocument(index, source == null ? MissingNode.getInstance() : source);
        }

        @Override
        public List<StoredDocument> fetchFirst(List<String> documentIds) {
            return request(
                    index,
                    store -> documentIds.stream()
                            .map(store::source)
                            .map(this::stored)
                            .toList());
        }

        @Override
        public long count() {
            return SimulatedIndex.this.count(index);
        }

        @Override
        public int slices() {
            return 1;
        }

        @Override
        public List<String> randomIds(int count) {
            return request(
                    index,
                    store -> store.documents().keySet().stream().limit(count).toList());
        }

        @Override
        public void forEachId(int slice, int slices, int pageSize, Consumer<List<String>> sink) {
            Lists.partition(randomIds(Integer.MAX_VALUE), pageSize).forEach(sink);
        }

        @Override
        public void check() {}

        @Override
        public Optional<String> obstacle(boolean toWriting) {
            return request(
                    index,
                    store -> toWriting && scheduler.nanos() < store.blockedUntilNanos
                            ? Optional.of("blocked")
                            : Optional.<String>empty());
        }

        @Override
        public void recreate(boolean mayDelete, Runnable beforeRemaking) {}

        @Override
        public void deleteUnfenced(List<String> documentIds) {
            request(index, store -> {
                documentIds.forEach(id -> store.put(id, store.rememberedVersion(id) + 1, null));
                return true;
            });
        }
    }
}
