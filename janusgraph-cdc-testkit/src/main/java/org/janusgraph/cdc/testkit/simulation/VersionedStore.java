package org.janusgraph.cdc.testkit.simulation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.janusgraph.core.Cardinality;
import org.janusgraph.core.schema.Mapping;
import org.janusgraph.diskstorage.indexing.IndexEntry;
import org.janusgraph.diskstorage.indexing.IndexMutation;
import org.janusgraph.diskstorage.indexing.KeyInformation;
import org.jspecify.annotations.Nullable;

/** One mixed index as Elasticsearch keeps it: documents with versions, and the versions of deleted ones for a while. */
final class VersionedStore {
    static final Duration VERSION_MEMORY = Duration.ofSeconds(12);
    private static final ObjectMapper JSON = new ObjectMapper();

    /** @param source null once it is deleted */
    private record Slot(long version, @Nullable ObjectNode source, long writtenAtNanos) {}

    private final Scheduler scheduler;
    private Map<String, Slot> slots = new TreeMap<>();
    private final Map<String, Long> writtenAtNanos = new HashMap<>();
    private int identity;
    long blockedUntilNanos;
    long restoredAtNanos = -1;

    VersionedStore(Scheduler scheduler) {
        this.scheduler = scheduler;
    }

    /** Null for no entries. */
    static @Nullable ObjectNode sourceOf(List<IndexEntry> entries, KeyInformation.StoreRetriever fields) {
        ObjectNode source = JSON.createObjectNode();
        entries.forEach(entry -> add(source, entry, fields.get(entry.field)));
        return entries.isEmpty() ? null : source;
    }

    private static void add(ObjectNode source, IndexEntry entry, KeyInformation field) {
        JsonNode value = entry.value instanceof Integer number
                ? IntNode.valueOf(number)
                : entry.value instanceof Double number
                        ? DoubleNode.valueOf(number)
                        : TextNode.valueOf((String) entry.value);
        for (String name : namesOf(entry, field)) {
            if (field.getCardinality() == Cardinality.SINGLE) {
                source.set(name, value);
            } else {
                source.withArrayProperty(name).add(value);
            }
        }
    }

    private static List<String> namesOf(IndexEntry entry, KeyInformation field) {
        return Mapping.getMapping(field) == Mapping.TEXTSTRING
                ? List.of(entry.field, entry.field + "__STRING")
                : List.of(entry.field);
    }

    /** As a fetch tells it, which is 0 for a deleted document. */
    long visibleVersion(String id) {
        return source(id) == null ? 0 : rememberedVersion(id);
    }

    long rememberedVersion(String id) {
        Slot slot = slots.get(id);
        return slot == null
                        || (slot.source() == null
                                && scheduler.nanos() - slot.writtenAtNanos() > VERSION_MEMORY.toNanos())
                ? 0
                : slot.version();
    }

    /** Whether a version that it had after that moment has been forgotten or set back. An older write can get through then. */
    boolean hasLostAVersionSince(String id, long nanos) {
        return writtenAtNanos.getOrDefault(id, -1L) > nanos
                && (restoredAtNanos > nanos || scheduler.nanos() - nanos > VERSION_MEMORY.toNanos());
    }

    @Nullable
    ObjectNode source(String id) {
        return slots.containsKey(id) ? slots.get(id).source() : null;
    }

    void put(String id, long version, @Nullable ObjectNode source) {
        writtenAtNanos.put(id, scheduler.nanos());
        slots.put(id, new Slot(version, source, scheduler.nanos()));
    }

    /** A commit's own write, which changes some fields of whatever it finds. */
    void update(RecordingIndex.Update update) {
        IndexMutation mutation = update.mutation();
        ObjectNode old = source(update.id());
        ObjectNode source = old == null || mutation.isNew() ? JSON.createObjectNode() : old.deepCopy();
        mutation.getDeletions()
                .forEach(entry -> source.remove(namesOf(entry, update.fields().get(entry.field))));
        mutation.getAdditions()
                .forEach(entry -> add(source, entry, update.fields().get(entry.field)));
        put(update.id(), rememberedVersion(update.id()) + 1, mutation.isDeleted() || source.isEmpty() ? null : source);
    }

    Map<String, JsonNode> documents() {
        Map<String, JsonNode> documents = new TreeMap<>();
        slots.forEach((id, slot) -> {
            if (slot.source() != null) {
                documents.put(id, slot.source());
            }
        });
        return documents;
    }

    int identity() {
        return identity;
    }

    /** Running the result restores it. */
    Runnable snapshot() {
        Map<String, Slot> then = new TreeMap<>(slots);
        return () -> {
            slots = new TreeMap<>(then);
            identity++;
            restoredAtNanos = scheduler.nanos();
        };
    }
}
