package org.janusgraph.cdc.internal.feed;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.hash.Hashing;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.janusgraph.cdc.common.CdcConfigurationException;
import org.janusgraph.cdc.decode.CellEvent;
import org.janusgraph.cdc.failure.UnreadableException;
import org.janusgraph.cdc.feed.FeedEvent;
import org.janusgraph.cdc.internal.change.Column;
import org.janusgraph.cdc.internal.change.Columns;
import org.janusgraph.cdc.internal.change.Element;
import org.janusgraph.cdc.internal.config.WorkerSettings;
import org.janusgraph.cdc.internal.graph.GraphIds;
import org.janusgraph.cdc.internal.graph.StoredGraph;
import org.janusgraph.cdc.internal.graph.StoredSettings;
import org.janusgraph.cdc.internal.runtime.Environment;
import org.janusgraph.cdc.internal.runtime.Reasons;
import org.janusgraph.cdc.internal.runtime.Retrier;
import org.janusgraph.cdc.internal.schema.SchemaNames;
import org.janusgraph.cdc.internal.schema.StoredType;
import org.janusgraph.cdc.internal.schema.TypeCatalog;
import org.janusgraph.cdc.internal.source.Delivery;
import org.janusgraph.cdc.internal.source.PartitionEvents;
import org.janusgraph.cdc.internal.source.RawRecord;
import org.janusgraph.diskstorage.StaticBuffer;
import org.jspecify.annotations.Nullable;

/** Turns a delivery into events, in its order. Not thread-safe. */
public final class Translator {
    /** A rename's event may go to another member of the group. */
    private static final Duration NAMES_LAST = Duration.ofSeconds(5);

    /** Long values are stored compressed, so a delivery's size says little of its events'. */
    private static final int PIECE_BYTES = 8 << 20;
    /** A new vertex can be written in several batches, and its label may be in the last. */
    private static final Duration LABEL_MAY_FOLLOW = Duration.ofSeconds(1);

    /** An edge is told once, from its out-vertex's cell. */
    private static final Set<Column.Kind> UNTOLD =
            EnumSet.of(Column.Kind.IN_EDGE, Column.Kind.MARKER, Column.Kind.HEARTBEAT, Column.Kind.OTHER);

    private final StoredSettings stored;
    private final Retrier retrier;
    private final FeedFilter filter;
    private final GraphIds ids;

    private final TypeCatalog types;
    private final SchemaNames names;
    private final Stopwatch namesAge;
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

    /** @throws CdcConfigurationException if the settings name what is not in the schema */
    public Translator(
            Environment environment,
            Retrier retrier,
            StoredGraph graph,
            StoredSettings stored,
            WorkerSettings settings) {
        namesAge = environment.stopwatch();
        this.retrier = retrier;
        this.stored = stored;
        ids = graph.ids();

        types = new TypeCatalog(graph);
        names = new SchemaNames(graph, types);
        labels = new VertexLabels(graph, types);
        envelope = new Envelope(graph.name());
        filter = new FeedFilter(settings, names);
        mutations = new MutationEvents(graph, types, names, filter, envelope);
        schema = new SchemaEvents(types, filter, envelope);
    }

    /** @param whenParsed runs before any event is made */
    void translate(Delivery delivery, Runnable whenParsed, Consumer<List<FeedEvent>> output) {
        labels.age();
        Instant restoredAt = stored.state(true).restoredAt();
        // Parsing is half of the work, and the only part that needs no order.
        List<Parsed> parsed =
                delivery.events().parallelStream().flatMap(this::parse).collect(Collectors.toList());
        whenParsed.run();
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
                bytes += event.bytes().length;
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

    private Stream<Parsed> parse(PartitionEvents events) {
        Stream.Builder<Parsed> parsed = Stream.builder();
        events.read(new PartitionEvents.Handler() {
            @Override
            public void event(RawRecord record, CellEvent event) {
                // A record with no value only follows a deletion, for Kafka's compaction.
                if (record.value != null && isWanted(Column.of(event.column()))) {
                    if (event.writeTime() == 0) {
                        throw new UnreadableException("the decoder gives it no write time");
                    }
                    parsed.add(new Parsed(record, event, null));
                }
            }

            @Override
            public void unreadable(RawRecord record, UnreadableException cause) {
                parsed.add(new Parsed(record, null, cause));
            }
        });
        return parsed.build();
    }

    private static boolean isWanted(Column column) {
        return column.kind() == Column.Kind.OVERSIZED_WRITE
                ? isWanted(column.original())
                : !UNTOLD.contains(column.kind());
    }

    /** One record on its way to an event. If any step finds it unreadable, that event is a gap. */
    private final class Parsed {
        private final RawRecord record;
        private final @Nullable CellEvent event;
        private @Nullable UnreadableException failure;

        @Nullable
        Draft draft;

        Parsed(RawRecord record, @Nullable CellEvent event, @Nullable UnreadableException failure) {
            this.record = record;
            this.event = event;
            this.failure = failure;
        }

        CellEvent event() {
            return requireNonNull(event);
        }

        boolean namesASchemaElement() {
            return event != null && Column.of(event.column()).kind() == Column.Kind.SCHEMA_NAME;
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
                    : envelope.gap(0, null, "record " + record + ", " + Reasons.withoutValues(failure.getMessage()));
        }
    }

    private @Nullable Draft draft(CellEvent event, Set<StaticBuffer> vertices) {
        Column column = Column.of(event.column());
        if (column.kind() == Column.Kind.LOSS) {
            return () -> envelope.gap(event.writeTime(), null, column.lossReason());
        }
        if (column.kind() == Column.Kind.NONE) {
            Object id = Columns.vertexId(ids, event.row());
            return () ->
                    envelope.gap(event.writeTime(), id, "the row, or a range of it, was deleted outside JanusGraph");
        }
        if (column.kind() == Column.Kind.OVERSIZED_WRITE) {
            Object id = Columns.vertexId(ids, event.row());
            String which = Hashing.murmur3_32_fixed()
                    .hashBytes(column.bytes().asByteBuffer())
                    .toString();
            return () -> envelope.gap(event.writeTime(), id, "write " + which + " is too large for capture's topic");
        }

        long time = event.writeTime();
        CellChange cell = new CellChange(event, Columns.vertexId(ids, event.row()), column.bytes());
        if (ids.isSchemaVertexId(cell.vertexId)) {
            return column.kind() == Column.Kind.SCHEMA_NAME ? () -> schema.named(cell) : null;
        }
        Element vertex = Element.of(ids, cell.vertexId);
        if (column.kind() == Column.Kind.LABEL) {
            Long label = cell.isDeletion() ? null : labels.learn(vertex.row(), cell.entry());
            return label == null ? null : () -> mutations.vertex(cell, vertex, label);
        }
        StoredType type = column.holdsRelation() ? types.get(column.typeId()) : null;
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
