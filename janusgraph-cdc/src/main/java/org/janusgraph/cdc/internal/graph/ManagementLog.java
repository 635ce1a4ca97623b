package org.janusgraph.cdc.internal.graph;

import com.google.common.collect.Comparators;
import com.google.common.collect.Maps;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.janusgraph.cdc.internal.runtime.Environment;
import org.janusgraph.cdc.internal.storage.Cell;
import org.janusgraph.diskstorage.Backend;
import org.janusgraph.diskstorage.ReadBuffer;
import org.janusgraph.graphdb.database.idhandling.VariableLong;
import org.janusgraph.graphdb.database.management.MgmtLogType;

/**
 * The messages with which instances tell each other of a change of schema. A key goes from INSTALLED to REGISTERED when
 * the instance that announced it has an answer from every open one.
 */
public final class ManagementLog {
    /** An answer is stamped by another machine's clock. */
    private static final Duration CLOCK_SKEW = Duration.ofSeconds(2);

    /** The rows in which each reader notes its position begin with this. */
    private static final int POSITION_ROWS = -1;

    private final Environment environment;
    private final StoredGraph graph;
    private final StoredSettings stored;

    private final List<Announcement> announcements = new ArrayList<>();

    /** By the announcer and its number for the announcement: when each instance last answered. */
    private final Map<List<?>, Map<String, Instant>> answers = new HashMap<>();

    /** One instance's word that some schema elements have changed. */
    public final class Announcement {
        private final String sender;
        private final long number;
        private final Instant time;
        private final Set<Long> schemaIds = new HashSet<>();

        private Announcement(String sender, long number, Instant time) {
            this.sender = sender;
            this.number = number;
            this.time = time;
        }

        public Duration age() {
            return Duration.between(time, environment.now());
        }

        /** Whether the instance that waits for the answers is still open. */
        public boolean isAwaited() {
            return openThenAndNow().contains(sender);
        }

        public Set<String> unansweredBy() {
            Map<String, Instant> answered = answers.getOrDefault(List.of(sender, number), Map.of());
            Set<String> silent = openThenAndNow();
            silent.removeIf(
                    instance -> answered.getOrDefault(instance, Instant.MIN).isAfter(time.minus(CLOCK_SKEW)));
            return silent;
        }

        private Set<String> openThenAndNow() {
            return new TreeSet<>(
                    Maps.filterValues(stored.instanceStarts(), start -> start.isBefore(time.plus(CLOCK_SKEW)))
                            .keySet());
        }
    }

    public ManagementLog(Environment environment, StoredGraph graph, StoredSettings stored) {
        this.environment = environment;
        this.graph = graph;
        this.stored = stored;

        graph.table(Backend.SYSTEM_MGMT_LOG_NAME).forEachCell(this::read);
    }

    private void read(Cell cell) {
        if (cell.row().getInt(0) == POSITION_ROWS) {
            return;
        }
        ReadBuffer header = cell.entry().asReadBuffer();
        Instant time = graph.clock().getTime(header.getLong());
        String sender = graph.serializer().readObjectNotNull(header, String.class);
        ReadBuffer body = cell.entry().getValue().asReadBuffer();
        MgmtLogType type = graph.serializer().readObjectNotNull(body, MgmtLogType.class);
        if (type == MgmtLogType.CACHED_TYPE_EVICTION) {
            Announcement announcement = new Announcement(sender, VariableLong.readPositive(body), time);
            for (long left = VariableLong.readPositive(body); left > 0; left--) {
                announcement.schemaIds.add(VariableLong.readPositive(body));
            }
            announcements.add(announcement);
        } else if (type == MgmtLogType.CACHED_TYPE_EVICTION_ACK) {
            List<?> answered =
                    List.of(graph.serializer().readObjectNotNull(body, String.class), VariableLong.readPositive(body));
            answers.computeIfAbsent(answered, same -> new HashMap<>()).merge(sender, time, Comparators::max);
        }
    }

    public Optional<Announcement> latestAbout(long schemaId) {
        return announcements.stream()
                .filter(announcement -> announcement.schemaIds.contains(schemaId))
                .max(Comparator.comparing(announcement -> announcement.time));
    }
}
