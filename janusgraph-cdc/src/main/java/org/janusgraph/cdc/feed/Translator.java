package org.janusgraph.cdc.feed;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.hash.Hashing;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.janusgraph.cdc.change.Columns;
import org.janusgraph.cdc.change.Element;
import org.janusgraph.cdc.common.Signal;
import org.janusgraph.cdc.config.WorkerSettings;
import org.janusgraph.cdc.consume.Delivery;
import org.janusgraph.cdc.consume.EventReader;
import org.janusgraph.cdc.decode.CellEvent;
import org.janusgraph.cdc.decode.RecordDecoder;
import org.janusgraph.cdc.failure.Reasons;
import org.janusgraph.cdc.failure.Retrier;
import org.janusgraph.cdc.failure.UnreadableException;
import org.janusgraph.cdc.graph.GraphConnection;
import org.janusgraph.cdc.graph.GraphIds;
import org.janusgraph.cdc.graph.StoredSettings;
import org.janusgraph.cdc.schema.SchemaNames;
import org.janusgraph.cdc.schema.StoredType;
import org.janusgraph.cdc.schema.TypeCatalog;
import org.janusgraph.diskstorage.StaticBuffer;
import org.janusgraph.diskstorage.util.StaticArrayBuffer;
import org.janusgraph.graphdb.database.idhandling.IDHandler;
import org.jspecify.annotations.Nullable;

/** Turns a delivery into events, in its order. Not thread-safe. */
final class Translator {
    /** A rename's event may go to another member of the group. */
    private static final Duration NAMES_LAST = Duration.ofSeconds(5);

    /** Long values are stored compressed, so a delivery's size says little of its events'. */
    private static final int PIECE_BYTES = 8 << 20;
    /** A new vertex can be written in several batches, and its label may be in the last. */
    private static final Duration LABEL_MAY_FOLLOW = Duration.ofSeconds(1);

    private final StoredSettings stored;
    private final Retrier retrier;
    private final FeedFilter filter;
    private final GraphIds ids;
    private final EventReader reader;
    private final TypeCatalog types;
    private final SchemaNames names;
    private final Stopwatch namesAge = Stopwatch.createStarted();
    private final VertexLabels labels;
    private final Envelope envelope;
    private final MutationEvents mutations;
    private final SchemaEvents schema;
    private Instant lastRestore = Instant.EPOCH;

    /** An event is written only once the labels of the delivery's vertices have been fetched, many at a time. */
    private interface Draft {
        @Nullable
        FeedEvent finish();
    }

    Translator(GraphConnection graph, WorkerSettings settings, RecordDecoder decoder, Retrier retrier) {
        this.retrier = retrier;
        stored = graph.storedSettings();
        ids = graph.ids();
        reader = new EventReader(decoder, graph.keyspace(), settings.topics());
        types = new TypeCatalog(graph);
        names = new SchemaNames(graph, types);
        labels = new VertexLabels(graph, types);
        envelope = new Envelope(graph.keyspace());
        filter = new FeedFilter(settings, names);
        mutations = new MutationEvents(graph, types, names, filter, envelope);
        schema = new SchemaEvents(types, filter, envelope);
    }

    void translate(Delivery delivery, Consumer<List<FeedEvent>> output) {
        labels.age();
        Instant restoredAt = stored.state().restoredAt();
        // Parsing is half of the work, and the only part that needs no order.
        List<Parsed> parsed =
                delivery.slices().parallelStream().flatMap(this::parse).collect(Collectors.toList());
        reader.judge();
        // In a graph that was restored or made anew, an id can stand for another key.
        if (namesAge.elapsed().compareTo(NAMES_LAST) > 0
                || !restoredAt.equals(lastRestore)
                || parsed.stream().anyMatch(Parsed::namesASchemaElement)) {
            names.forget();
            types.forget();
            namesAge.reset().start();
            lastRestore = restoredAt;
        }
        Set<StaticBuffer> vertices = new HashSet<>();
        for (Parsed each : parsed) {
            each.attempt(() -> each.draft = draft(each.event(), vertices));
        }
        vertices.removeIf(row -> labels.of(row, Long.MAX_VALUE) != null);
        List<StaticBuffer> unlabelled = labels.fetch(vertices);
        if (!unlabelled.isEmpty() && filter.narrowsLabels() && !delivery.hasBacklog()) {
            retrier.sleep(LABEL_MAY_FOLLOW);
            labels.fetch(unlabelled);
        }
        List<FeedEvent> piece = new ArrayList<>(Lists.transform(delivery.gaps(), gap -> envelope.gap(0, null, gap)));
        int bytes = 0;
        for (Parsed each : parsed) {
            FeedEvent event = each.finish();
            if (event != null) {
                piece.add(event);
                bytes += event.json.length;
            }
            if (bytes >= PIECE_BYTES) {
                output.accept(piece);
                piece = new ArrayList<>();
                bytes = 0;
            }
        }
        if (!piece.isEmpty()) {
            output.accept(piece);
        }
    }

    private Stream<Parsed> parse(Delivery.Slice slice) {
        Stream.Builder<Parsed> parsed = Stream.builder();
        reader.read(
                slice,
                (record, event) -> {
                    // A record with no value only follows a deletion, for Kafka's compaction.
                    if (record.value() != null && isWanted(event.column())) {
                        if (event.writeTime() == 0) {
                            throw new UnreadableException("the decoder gives it no write time");
                        }
                        parsed.add(new Parsed(record, event, null));
                    }
                },
                (record, cause) -> parsed.add(new Parsed(record, null, cause)));
        return parsed.build();
    }

    /** An edge is told once, from its out-vertex's cell. */
    private static boolean isWanted(byte @Nullable [] bytes) {
        if (bytes == null || Signal.LOSS.isIn(bytes)) {
            return true;
        }
        if (Signal.OVERSIZED.isIn(bytes)) {
            return isWanted(Signal.content(bytes));
        }
        StaticBuffer column = StaticArrayBuffer.of(bytes);
        // An empty column makes the parser complain, as it should.
        return (bytes.length == 0 || Columns.isUserRelation(bytes))
                ? Columns.header(column).dirID != IDHandler.DirectionID.EDGE_IN_DIR
                : column.equals(Columns.EXISTENCE) || column.equals(Columns.LABEL) || SchemaEvents.isName(column);
    }

    /** One record on its way to an event. If any step finds it unreadable, that event is a gap. */
    private final class Parsed {
        private final ConsumerRecord<byte[], byte[]> record;
        private final @Nullable CellEvent event;
        private @Nullable UnreadableException failure;

        @Nullable
        Draft draft;

        Parsed(
                ConsumerRecord<byte[], byte[]> record,
                @Nullable CellEvent event,
                @Nullable UnreadableException failure) {
            this.record = record;
            this.event = event;
            this.failure = failure;
        }

        CellEvent event() {
            return requireNonNull(event);
        }

        boolean namesASchemaElement() {
            byte[] column = event == null ? null : event.column();
            return column != null && SchemaEvents.isName(StaticArrayBuffer.of(column));
        }

        void attempt(Runnable step) {
            try {
                if (failure == null) {
                    UnreadableException.whileParsing("cell", () -> {
                        step.run();
                        return true;
                    });
                }
            } catch (UnreadableException e) {
                failure = e;
            }
        }

        @Nullable
        FeedEvent finish() {
            List<FeedEvent> made = new ArrayList<>(1);
            attempt(() -> Optional.ofNullable(draft).map(Draft::finish).ifPresent(made::add));
            return failure == null
                    ? Iterables.getFirst(made, null)
                    : envelope.gap(
                            0,
                            null,
                            "record " + record.topic() + "-" + record.partition() + "@" + record.offset() + ", "
                                    + Reasons.withoutValues(failure.getMessage()));
        }
    }

    private @Nullable Draft draft(CellEvent event, Set<StaticBuffer> vertices) {
        byte[] bytes = event.column();
        if (Signal.LOSS.isIn(bytes)) {
            return () -> envelope.gap(event.writeTime(), null, Signal.text(requireNonNull(bytes)));
        }
        if (bytes == null) {
            Object id = Columns.vertexId(ids, event.row());
            return () ->
                    envelope.gap(event.writeTime(), id, "the row, or a range of it, was deleted outside JanusGraph");
        }
        if (Signal.OVERSIZED.isIn(bytes)) {
            Object id = Columns.vertexId(ids, event.row());
            String which = Hashing.murmur3_32_fixed().hashBytes(bytes).toString();
            return () -> envelope.gap(event.writeTime(), id, "write " + which + " is too large for capture's topic");
        }
        StaticBuffer column = StaticArrayBuffer.of(bytes);
        long time = event.writeTime();
        CellChange cell = new CellChange(event, Columns.vertexId(ids, event.row()), column);
        if (ids.isSchemaVertexId(cell.vertexId)) {
            return SchemaEvents.isName(column) ? () -> schema.named(cell) : null;
        }
        Element vertex = Element.of(ids, cell.vertexId);
        if (column.equals(Columns.LABEL)) {
            Long label = cell.isDeletion() ? null : labels.learn(vertex.row(), cell.entry());
            return label == null ? null : () -> mutations.vertex(cell, vertex, label);
        }
        StoredType type = Columns.isUserRelation(bytes) ? types.get(Columns.header(column).typeId) : null;
        if (type != null && type.isEdgeLabel()) {
            return () -> mutations.edge(cell, type, vertex);
        }
        Long known = labels.of(vertex.row(), time);
        if (known == null) {
            vertices.add(vertex.row());
        } else if (type == null && cell.isDeletion()) {
            labels.removed(vertex.row(), time);
        }
        return () -> {
            Long label = known != null ? known : labels.of(vertex.row(), time);
            return type == null ? mutations.vertex(cell, vertex, label) : mutations.property(cell, type, vertex, label);
        };
    }
}
