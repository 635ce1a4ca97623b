package org.janusgraph.cdc.capture.segment;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.util.concurrent.RateLimiter;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.janusgraph.cdc.common.AtomicFile;
import org.janusgraph.cdc.common.CdcConfigurationException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The unfinished segments, and how much of each Kafka has. Its JSON is a stored format, described in docs/capture.md. */
public final class Ledger implements Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(Ledger.class);
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final int VERSION = 1;

    private final Path file;
    private final FileChannel lock;
    private final Map<String, Entry> entries = new ConcurrentSkipListMap<>();
    private final Map<String, Long> acknowledged = new TreeMap<>();
    /** A position that was not saved only costs a replay. */
    private final RateLimiter saves = RateLimiter.create(1);

    /** @param position always the end of a whole mutation */
    public record Entry(int position, boolean damaged) {}

    public Ledger(Path folder) throws IOException {
        file = Files.createDirectories(folder).resolve("segments.json");
        lock = FileChannel.open(folder.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        if (lock.tryLock() == null) {
            lock.close();
            throw new CdcConfigurationException("Another capture is running on " + folder + ".");
        }
        if (Files.exists(file)) {
            load();
        }
    }

    private void load() throws IOException {
        try {
            JsonNode saved = JSON.readTree(file.toFile());
            if (saved.path("version").asInt(VERSION) != VERSION) {
                throw new CdcConfigurationException(
                        file + " was written by a newer release. Delete it to replay cdc_raw.");
            }
            saved.path("segments")
                    .properties()
                    .forEach(segment -> entries.put(
                            segment.getKey(),
                            new Entry(
                                    segment.getValue().path("position").asInt(),
                                    segment.getValue().path("damaged").asBoolean())));
            saved.path("acknowledged")
                    .properties()
                    .forEach(each ->
                            acknowledged.put(each.getKey(), each.getValue().asLong()));
        } catch (JsonProcessingException e) {
            LOG.warn("{} is damaged, so all of cdc_raw is sent again", file);
        }
    }

    /** About when the last capture last made progress. */
    public Optional<Instant> lastSaved() throws IOException {
        return entries.isEmpty()
                ? Optional.empty()
                : Optional.of(Files.getLastModifiedTime(file).toInstant());
    }

    /** By {@code topic-partition}, the last offset that Kafka gave to a graph's record. */
    public Map<String, Long> acknowledged() {
        return Map.copyOf(acknowledged);
    }

    /** They are saved with the next position. */
    public void acknowledge(Map<String, Long> offsets) {
        acknowledged.clear();
        acknowledged.putAll(offsets);
    }

    public Set<String> names() {
        return Set.copyOf(entries.keySet());
    }

    public Entry get(String name) {
        return entries.getOrDefault(name, new Entry(0, false));
    }

    /** From now on, the segment's absence is a loss. */
    public void note(String name) throws IOException {
        if (!entries.containsKey(name)) {
            put(name, get(name));
        }
    }

    public void put(String name, Entry entry) throws IOException {
        Entry before = entries.put(name, entry);
        if (before == null || before.damaged != entry.damaged || saves.tryAcquire()) {
            save();
        }
    }

    public void remove(String name) throws IOException {
        entries.remove(name);
        save();
    }

    private void save() throws IOException {
        Map<String, Object> saved = new TreeMap<>(Map.of("version", VERSION, "segments", entries));
        if (!acknowledged.isEmpty()) {
            saved.put("acknowledged", acknowledged);
        }
        AtomicFile.write(file, JSON.writeValueAsBytes(saved));
    }

    @Override
    public void close() throws IOException {
        try (lock) {
            save();
        }
    }
}
