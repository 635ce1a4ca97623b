package org.janusgraph.cdc.internal.index;

import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.janusgraph.cdc.internal.graph.ProgressNotes;
import org.janusgraph.cdc.internal.graph.StoredSettings;
import org.janusgraph.cdc.internal.schema.ManagedIndex;

/**
 * Notices that an index has lost writes. A new or restored index has another identity, and one whose disks were set
 * back has lower sequence numbers. What was last seen of both is kept with the graph.
 */
public final class IndexHistory {
    private final StoredSettings stored;
    private final ProgressNotes notes;

    public IndexHistory(StoredSettings stored, ProgressNotes notes) {
        this.stored = stored;
        this.notes = notes;
    }

    /** How far an index has come. */
    public static final class Position {
        private final String name;
        private final String identity;
        private final Map<String, Long> safe = new HashMap<>();
        private final Map<String, Long> latest = new HashMap<>();

        /** @param identity one word */
        public Position(String name, String identity) {
            this.name = name;
            this.identity = identity;
        }

        /** @param safeUpTo the last write that every copy has. A change of primary can undo later ones. */
        public Position withShard(String shard, long safeUpTo, long latestWrite) {
            safe.put(shard, safeUpTo);
            latest.put(shard, latestWrite);
            return this;
        }
    }

    /** Returns what {@code look} does. The note is read before that, so that it is never the newer of the two. */
    public <T> T check(ManagedIndex index, Supplier<T> look, Function<T, Position> positionOf) {
        if (!stored.managedBackingIndexes().contains(index.backingIndex())) {
            return look.get();
        }
        String name = "index " + index.id();
        String before = notes.read().get(name);
        T found = look.get();
        if (before == null && notes.read().containsKey(name)) {
            // Somebody else has made the first note meanwhile, and may have written before a restore that we saw.
            return check(index, look, positionOf);
        }
        Position position = positionOf.apply(found);
        List<String> words = Splitter.on(' ').splitToList(before == null ? position.identity : before);
        boolean sameIdentity = words.get(0).equals(position.identity);
        Map<String, Long> safe = new TreeMap<>();
        if (sameIdentity && words.size() > 1) {
            safe.putAll(Maps.transformValues(
                    Splitter.on(',').withKeyValueSeparator(':').split(words.get(1)), Long::parseLong));
        }
        if (!sameIdentity
                || safe.entrySet().stream()
                        .anyMatch(shard ->
                                position.latest.getOrDefault(shard.getKey(), Long.MAX_VALUE) < shard.getValue())) {
            stored.requestRepair(
                    index.backingIndex(), "the search index " + position.name + " " + StoredSettings.RESTORED);
        }
        safe.putAll(position.safe);
        String now = (position.identity + " "
                        + Joiner.on(',').withKeyValueSeparator(':').join(safe))
                .strip();
        if (!now.equals(before)) {
            notes.write(name, now);
        }
        return found;
    }
}
