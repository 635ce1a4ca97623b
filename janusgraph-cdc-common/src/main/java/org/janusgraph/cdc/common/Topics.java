package org.janusgraph.cdc.common;

import com.google.common.util.concurrent.Uninterruptibles;
import java.util.List;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.TopicExistsException;

/** Creates topics, since the broker's own defaults fit none of ours. */
public final class Topics {
    /** Cassandra's largest mutation, in Base64. */
    public static final int MAX_RECORD_BYTES = 30_000_000;

    private Topics() {}

    /** Closes the client. */
    public static void createIfAbsent(Admin admin, NewTopic topic) throws ExecutionException {
        try (admin) {
            Uninterruptibles.getUninterruptibly(
                    admin.createTopics(List.of(topic)).all());
        } catch (ExecutionException e) {
            // Without the right to create topics, an operator has made this one.
            if (!(e.getCause() instanceof TopicExistsException || e.getCause() instanceof AuthorizationException)) {
                throw e;
            }
        }
    }
}
