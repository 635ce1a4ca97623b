package org.janusgraph.cdc.capture;

import io.debezium.connector.cassandra.KeyspaceTable;
import io.micrometer.core.instrument.Counter;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import org.apache.commons.lang3.StringUtils;
import org.janusgraph.cdc.capture.kafka.Acknowledgements;
import org.janusgraph.cdc.capture.kafka.Publisher;
import org.janusgraph.cdc.capture.read.ConnectorContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells the workers, the log and the metrics of changes that Kafka lacks. A method returns once Kafka has the notice. */
final class LossReporter {
    private static final Logger LOG = LoggerFactory.getLogger(LossReporter.class);

    private final ConnectorContext connector;
    private final Publisher publisher;
    private final Acknowledgements acknowledgements;
    private final Counter count;

    LossReporter(ConnectorContext connector, Publisher publisher, Acknowledgements acknowledgements, Counter count) {
        this.connector = connector;
        this.publisher = publisher;
        this.acknowledgements = acknowledgements;
        this.count = count;
    }

    void inSegment(String segment, String problem) throws InterruptedException, ExecutionException {
        signal(connector.edgestores(), "could not deliver all of " + segment + ": " + problem);
    }

    void ofUnseenSegments() throws InterruptedException, ExecutionException {
        signal(
                connector.edgestores(),
                "could not deliver all of cdc_raw: it overflowed or was emptied, or was not watched until now");
    }

    void ofAnotherTable(String segment, String problem) {
        count.increment();
        LOG.error("Left out changes of another table in {}: {}. No graph is affected.", segment, problem);
    }

    /** Returns the offsets to remember, which say nothing of a loss that has not been told. */
    Map<String, Long> inKafka() throws InterruptedException, ExecutionException {
        for (Set<String> topics = acknowledgements.rewound(); !topics.isEmpty(); topics = acknowledgements.rewound()) {
            Set<String> rewound = topics;
            signal(
                    connector.edgestores().stream()
                            .filter(table -> rewound.contains(publisher.topicOf(table)))
                            .toList(),
                    "found that Kafka lost records of " + rewound + " that it had acknowledged");
            acknowledgements.settle(rewound);
        }
        return acknowledgements.toSave();
    }

    private void signal(List<KeyspaceTable> graphs, String what) throws InterruptedException, ExecutionException {
        if (!graphs.isEmpty()) {
            connector.queueLoss(graphs, "capture " + what);
            publisher.awaitDelivery();
            count.increment();
            LOG.error("{}. The workers were told to repair.", StringUtils.capitalize(what));
        }
    }
}
