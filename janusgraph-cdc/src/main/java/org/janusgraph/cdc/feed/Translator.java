package org.janusgraph.cdc.feed;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Lists;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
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
import org.janusgraph.cdc.schema.SchemaNames;
import org.janusgraph.cdc.schema.StoredType;
import org.janusgraph.cdc.schema.TypeCatalog;
import org.janusgraph.diskstorage.StaticBuffer;
import org.janusgraph.diskstorage.util.StaticArrayBuffer;
import org.janusgraph.graphdb.database.idhandling.IDHandler;
import org.janusgraph.graphdb.idmanagement.IDManager;
import org.jspecify.annotations.Nullable;

/** Turns a delivery into events, in its order. Not thread-safe. */
final class Translator {
    /** A rename's event may go to another member of the group. */
    private static final Duration NAMES_LAST = Duration.ofSeconds(5);

    /** Long values are stored compressed, so a delivery's size says little of its events'. */
    private static final int PIECE_BYTES = 8 << 20;
    /** A new vertex can be written in several batches, and its label may be in the last. */
    private static final Duration LABEL_MAY_FOLLOW = Duration.ofSeconds(1);

    private final Retrier retrier;
    private final FeedFilter filter;
    private final IDManager ids;
    private final EventReader reader;
    private final TypeCatalog types;
    private final SchemaNames names;
    private final Stopwatch namesAge = Stopwatch.createStarted();
    private final VertexLabels labels;
    private final Envelope envelope;
    private final MutationEvents mutations;
    private final SchemaEvents schema;

    /** An event is written only once the labels of the delivery's vertices have been fetched, many at a time. */
    private interface Draft {
        @Nullable
        FeedEvent finish();
    }

    Translator(GraphConnection graph, WorkerSettings settings, RecordDecoder decoder, Retrier retrier) {
        this.retrier = retrier;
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
        if (namesAge.elapsed().compareTo(NAMES_LAST) > 0) {
            names.forget();
            namesAge.reset().start();
        }
        List<Map.Entry<ConsumerRecord<byte[], byte[]>, Draft>> drafts = new ArrayList<>();
        Set<StaticBuffer> vertices = new HashSet<>();
        for (Delivery.Slice slice : delivery.slices()) {
            reader.read(
                    slice,
                    (record, event) -> {
                        // A record with no value only follows a deletion, for Kafka's compaction.
                        Draft draft = record.value() == null
                                ? null
                                : UnreadableException.whileParsing(
                                                "cell", () -> Optional.ofNullable(draft(event, vertices)))
                                        .orElse(null);
                        if (draft != null) {
                            drafts.add(Map.entry(record, draft));
                        }
                    },
                    (record, cause) -> drafts.add(Map.entry(record, () -> unreadable(record, cause))));
        }
        reader.judge();
        vertices.removeIf(row -> labels.of(row, Long.MAX_VALUE) != null);
        List<StaticBuffer> unlabelled = labels.fetch(vertices);
        if (!unlabelled.isEmpty() && filter.narrowsLabels() && !delivery.hasBacklog()) {
            retrier.sleep(LABEL_MAY_FOLLOW);
            labels.fetch(unlabelled);
        }
        List<FeedEvent> piece = new ArrayList<>(Lists.transform(delivery.gaps(), gap -> envelope.gap(0, null, gap)));
        int bytes = 0;
        for (Map.Entry<ConsumerRecord<byte[], byte[]>, Draft> draft : drafts) {
            FeedEvent event = finish(draft.getKey(), draft.getValue());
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

    private @Nullable FeedEvent finish(ConsumerRecord<byte[], byte[]> record, Draft draft) {
        try {
            return UnreadableException.whileParsing("cell", () -> Optional.ofNullable(draft.finish()))
                    .orElse(null);
        } catch (UnreadableException e) {
            return unreadable(record, e);
        }
    }

    private FeedEvent unreadable(ConsumerRecord<byte[], byte[]> record, UnreadableException cause) {
        return envelope.gap(
                0,
                null,
                "record " + record.topic() + "-" + record.partition() + "@" + record.offset() + ", "
                        + Reasons.withoutValues(cause.getMessage()));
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
        StaticBuffer column = StaticArrayBuffer.of(bytes);
        IDHandler.RelationTypeParse header = Columns.isUserRelation(bytes) ? Columns.header(column) : null;
        boolean wanted = header != null
                ? header.dirID != IDHandler.DirectionID.EDGE_IN_DIR
                : column.equals(Columns.EXISTENCE) || column.equals(Columns.LABEL) || SchemaEvents.isName(column);
        if (!wanted) {
            return null;
        }
        long time = event.writeTime();
        if (time == 0) {
            throw new UnreadableException("the decoder gives it no write time");
        }
        CellChange cell = new CellChange(event, Columns.vertexId(ids, event.row()), column);
        if (ids.isSchemaVertexId(cell.vertexId)) {
            names.forget();
            return SchemaEvents.isName(column) ? () -> schema.named(cell) : null;
        }
        Element vertex = Element.of(ids, cell.vertexId);
        if (column.equals(Columns.LABEL)) {
            Long label = cell.isDeletion() ? null : labels.learn(vertex.row(), cell.entry());
            return label == null ? null : () -> mutations.vertex(cell, vertex, label);
        }
        StoredType type = header == null ? null : types.get(header.typeId);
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
