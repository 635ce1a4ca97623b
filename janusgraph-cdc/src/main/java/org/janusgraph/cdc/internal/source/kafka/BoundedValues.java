package org.janusgraph.cdc.internal.source.kafka;

import java.nio.ByteBuffer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Deserializer;
import org.janusgraph.cdc.common.Topics;
import org.jspecify.annotations.Nullable;

/**
 * Bounds what one poll brings. Kafka's own limits count compressed bytes, and a few of those can unpack to more than
 * the heap. Only the consumer's thread uses it.
 */
final class BoundedValues implements Deserializer<byte[]> {
    private static final long POLL_BYTES = 32 << 20;
    /** What is kept of a value over the limit: enough to tell where it came from. */
    private static final int EXCERPT_BYTES = 1 << 10;

    private long bytes;

    void startPoll() {
        bytes = 0;
    }

    static boolean isOverLimit(ConsumerRecord<byte[], byte[]> record) {
        return record.serializedValueSize() > Topics.MAX_RECORD_BYTES;
    }

    /** When this throws, the consumer returns what it has so far, and offers the same record in the next poll. */
    @Override
    public byte @Nullable [] deserialize(String topic, Headers headers, @Nullable ByteBuffer value) {
        if (value == null) {
            return null;
        }
        if (bytes > POLL_BYTES) {
            throw new SerializationException("This poll has brought enough");
        }
        byte[] copy = new byte[value.remaining() > Topics.MAX_RECORD_BYTES ? EXCERPT_BYTES : value.remaining()];
        value.duplicate().get(copy);
        bytes += copy.length;
        return copy;
    }

    @Override
    public byte[] deserialize(String topic, byte[] value) {
        return value;
    }
}
