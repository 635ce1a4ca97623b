package org.janusgraph.cdc.feed;

import java.util.ArrayList;
import org.janusgraph.cdc.decode.CellEvent;
import org.janusgraph.cdc.change.Columns;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.janusgraph.cdc.consume.Delivery;
import java.time.Duration;
import org.janusgraph.cdc.change.Element;
import org.janusgraph.cdc.consume.EventReader;
import org.janusgraph.cdc.graph.GraphConnection;
import java.util.HashSet;
import org.janusgraph.graphdb.database.idhandling.IDHandler;
import org.janusgraph.graphdb.idmanagement.IDManager;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import java.util.Optional;
import org.janusgraph.cdc.failure.Reasons;
import org.janusgraph.cdc.decode.RecordDecoder;
import org.janusgraph.cdc.schema.SchemaNames;
import java.util.Set;
import org.janusgraph.cdc.common.Signal;
import org.janusgraph.diskstorage.util.StaticArrayBuffer;
import org.janusgraph.diskstorage.StaticBuffer;
import com.google.common.base.Stopwatch;
import org.janusgraph.cdc.schema.StoredType;
import org.janusgraph.cdc.schema.TypeCatalog;
import org.janusgraph.cdc.failure.UnreadableException;
import org.janusgraph.cdc.config.WorkerSettings;
import static java.util.Objects.requireNonNull;
/** Turns a delivery into events, in its order. Not thread-safe. */
final class Translator {
    /** A rename's event may go to another member of the group. */
    private static final Duration NAMES_LAST = Duration.ofSeconds(5);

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
        @Nullable FeedEvent finish();
    }

    Translator(GraphConnection graph, WorkerSettings settings, RecordDecoder decoder) {
        ids = graph.ids();
        reader = new EventReader(decoder, graph.keyspace(), settings.topics());
        types = new TypeCatalog(graph);
        names = new SchemaNames(graph, types);
        labels = new VertexLabels(graph, types);
        envelope = new Envelope(graph.keyspace());
        FeedFilter filter = new FeedFilter(settings, names);
        mutations = new MutationEvents(graph, types, names, filter, envelope);
        schema = new SchemaEvents(types, filter, envelope);
    }

    List<FeedEvent> translate(Delivery delivery) {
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
                        Draft draft = UnreadableException.whileParsing("cell", () -> Optional.ofNullable(draft(event, vertices))).orElse(null);
                        if (draft != null) {
                            drafts.add(Map.entry(record, draft));
                        }
                    },
                    (record, cause) -> drafts.add(Map.entry(record, () -> unreadable(record, cause))));
        }
        reader.judge();
        labels.fetch(vertices);
        List<FeedEvent> events = new ArrayList<>(drafts.size());
        delivery.gaps().forEach(gap -> events.add(envelope.gap(0, null, gap)));
        for (Map.Entry<ConsumerRecord<byte[], byte[]>, Draft> draft : drafts) {
            try {
                UnreadableException.whileParsing("cell", () -> Optional.ofNullable(draft.getValue().finish())).ifPresent(events::add);
            } catch (UnreadableException e) {
                events.add(unreadable(draft.getKey(), e));
            }
        }
        return events;
    }

    private FeedEvent unreadable(ConsumerRecord<byte[], byte[]> record, UnreadableException cause) {
        return envelope.gap(0, null, "record " + record.topic() + "-" + record.partition() + "@" + record.offset() + ", " + Reasons.withoutValues(cause.getMessage()));
    }

    private @Nullable Draft draft(CellEvent event, Set<StaticBuffer> vertices) {
        byte[] bytes = event.column();
        if (Signal.LOSS.isIn(bytes)) {
            return () -> envelope.gap(event.writeTime(), null, Signal.text(requireNonNull(bytes)));
        }
        if (bytes == null) {
            Object id = Columns.vertexId(ids, event.row());
            return () -> envelope.gap(event.writeTime(), id, "the row, or a range of it, was deleted outside JanusGraph");
        }
        StaticBuffer column = StaticArrayBuffer.of(bytes);
        IDHandler.RelationTypeParse header = Columns.isUserRelation(bytes) ? Columns.header(column) : null;
        boolean wanted = header != null
                ? header.dirID != IDHandler.DirectionID.EDGE_IN_DIR
                : column.equals(Columns.EXISTENCE) || column.equals(Columns.LABEL) || SchemaEvents.isName(column);
        // A record with no write time only follows a deletion, for Kafka's compaction.
        if (!wanted || (event.writeTime() == 0 && event.value() == null)) {
            return null;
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
        vertices.add(vertex.row());
        return type == null
                ? () -> mutations.vertex(cell, vertex, labels.of(vertex.row()))
                : () -> mutations.property(cell, type, vertex, labels.of(vertex.row()));
    }
}
