package org.janusgraph.cdc.common;

import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.errors.AuthorizationException;
import java.util.concurrent.ExecutionException;
import java.util.List;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.errors.TopicExistsException;
import com.google.common.util.concurrent.Uninterruptibles;
/** Creates topics, since the broker's own defaults fit none of ours. */
public final class Topics {
    private Topics() {}

    /** Closes the client. */
    public static void createIfAbsent(Admin admin, NewTopic topic) throws ExecutionException {
        try (admin) {
            Uninterruptibles.getUninterruptibly(admin.createTopics(List.of(topic)).all());
        } catch (ExecutionException e) {
            // Without the right to create topics, an operator has made this one.
            if (!(e.getCause() instanceof TopicExistsException || e.getCause() instanceof AuthorizationException)) {
                throw e;
            }
        }
    }
}
