package org.janusgraph.cdc.capture.kafka;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;

/** Notices that Kafka no longer has records that it acknowledged: it then gives an offset out for the second time. */
public final class Acknowledgements {
    private final Map<TopicPartition, Long> last = new HashMap<>();

    private final Set<String> rewound = new HashSet<>();

    public Acknowledgements(Map<String, Long> saved) {
        saved.forEach((name, offset) -> last.put(
                new TopicPartition(
                        StringUtils.substringBeforeLast(name, "-"),
                        Integer.parseInt(StringUtils.substringAfterLast(name, "-"))),
                offset));
    }

    /** A producer reports each partition's records in order. */
    synchronized void note(RecordMetadata record) {
        if (record.hasOffset()) {
            Long before = last.put(new TopicPartition(record.topic(), record.partition()), record.offset());
            if (before != null && record.offset() <= before) {
                rewind(record.topic());
            }
        }
    }

    /** One repair makes up for all of its partitions. */
    synchronized void rewind(String topic) {
        rewound.add(topic);
        last.keySet().removeIf(partition -> partition.topic().equals(topic));
    }

    /** The topics whose workers must be told. */
    public synchronized Set<String> rewound() {
        return Set.copyOf(rewound);
    }

    /** Their workers have been told. */
    public synchronized void settle(Set<String> topics) {
        rewound.removeAll(topics);
    }

    public synchronized Map<String, Long> toSave() {
        return last.entrySet().stream()
                .collect(Collectors.toMap(each -> each.getKey().toString(), Map.Entry::getValue));
    }
}
