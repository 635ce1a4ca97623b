package org.janusgraph.cdc.capture.kafka;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Futures;
import java.time.Duration;
import java.util.Properties;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.janusgraph.cdc.common.kafka.KafkaSettings;
import org.jspecify.annotations.Nullable;

/** Capture's connections to Kafka, each made when it is needed. */
final class KafkaClients {
    private final Properties settings;
    private int batchBytes;
    private @Nullable KafkaProducer<byte[], byte[]> producer;
    private @Nullable Admin admin;

    KafkaClients(Properties settings) {
        this.settings = settings;
        try {
            producer = new KafkaProducer<>(settings);
        } catch (KafkaException e) {
            // A broker that is down may have lost its name too.
            if (!String.valueOf(Throwables.getRootCause(e).getMessage()).contains("No resolvable bootstrap")) {
                throw KafkaSettings.refused("kafka.producer.*", e);
            }
        }
        batchBytes = Integer.parseInt(
                String.valueOf(settings.get(ProducerConfig.BATCH_SIZE_CONFIG)).strip());
    }

    KafkaProducer<byte[], byte[]> producer() {
        if (producer == null) {
            settings.put(ProducerConfig.BATCH_SIZE_CONFIG, batchBytes);
            producer = new KafkaProducer<>(settings);
        }
        return producer;
    }

    Admin admin() {
        if (admin == null) {
            admin = Admin.create(settings);
        }
        return admin;
    }

    /**
     * A producer whose batches are larger than a topic's limit splits and sends them again for ever.
     *
     * @throws KafkaException if it must be made anew
     */
    void fitBatchesInto(int bytes) {
        if (batchBytes > bytes) {
            batchBytes = Math.max(0, bytes / 2);
            throw new KafkaException("a topic takes only " + bytes + " bytes at once, so batches are made smaller");
        }
    }

    /** It is done once every callback has run. */
    Future<?> flush(ExecutorService thread) {
        KafkaProducer<byte[], byte[]> open = producer;
        return open == null ? Futures.immediateVoidFuture() : thread.submit(open::flush);
    }

    /** Fails whatever is unanswered, and returns after its callbacks. */
    void disconnect() {
        if (producer != null) {
            producer.close(Duration.ZERO);
            producer = null;
        }
        if (admin != null) {
            admin.close(Duration.ZERO);
            admin = null;
        }
    }
}
