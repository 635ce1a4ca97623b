package org.janusgraph.cdc.inspect.cql;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.loadbalancing.NodeDistance;
import com.datastax.oss.driver.api.core.servererrors.InvalidQueryException;
import com.datastax.oss.driver.api.core.servererrors.UnauthorizedException;
import com.datastax.oss.driver.api.core.servererrors.WriteFailureException;
import com.google.common.base.Throwables;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.janusgraph.cdc.failure.OutageException;
import org.janusgraph.cdc.inspect.Finding;
import org.janusgraph.cdc.internal.wiring.GraphConnection;

/** Whether Cassandra keeps the graph's writes for capture. */
public record CassandraChecks(GraphConnection graph) {
    private static final String FIX_BLOCKING =
            "Set cdc_block_writes: false in cassandra.yaml, and restart the node. A full cdc_raw then costs only a repair.";
    private static final String FIX_CAPTURE = "Run janusgraph-cdc capture there, and ask its /health.";

    public Finding nodes() {
        try {
            return judge(graph.requireCql().session().getMetadata().getNodes().values().stream()
                    .filter(node -> node.getDistance() != NodeDistance.IGNORED && node.getOpenConnections() > 0)
                    .map(node -> new CassandraNode(graph.requireCql().session(), node))
                    .toList());
        } catch (UnauthorizedException | InvalidQueryException e) {
            return Finding.skip("not checked: " + e.getMessage());
        }
    }

    private static Finding judge(List<CassandraNode> nodes) {
        List<String> problems = new ArrayList<>();
        Set<String> fixes = new LinkedHashSet<>();
        for (Problem problem : List.of(
                new Problem(
                        CassandraNode::hasCdcOff,
                        "CDC is off",
                        "Set cdc_enabled: true in cassandra.yaml, and restart the node."),
                new Problem(CassandraNode::isKnownToBeFull, "cdc_raw is full", FIX_CAPTURE),
                new Problem(CassandraNode::blocksWrites, "a full cdc_raw fails commits and joins", FIX_BLOCKING),
                new Problem(
                        CassandraNode::streamsThroughCommitLog,
                        "streaming goes through the commit log and can fail a join",
                        "Set cdc_on_repair_enabled: false in cassandra.yaml."),
                // The probe comes back from any replica. The stock connector cannot be told from other clients.
                new Problem(
                        node -> !node.hasOurCapture() && nodes.stream().anyMatch(CassandraNode::hasOurCapture),
                        "no capture runs",
                        FIX_CAPTURE))) {
            List<CassandraNode> affected = nodes.stream().filter(problem.test).toList();
            if (!affected.isEmpty()) {
                problems.add(problem.text + " on " + affected);
                fixes.add(problem.fix);
            }
        }
        return problems.isEmpty()
                ? Finding.ok(nodes.size() + " in reach, with CDC on and never blocking writes")
                : Finding.fail(String.join("; ", problems), String.join(" ", fixes));
    }

    private record Problem(Predicate<CassandraNode> test, String text, String fix) {}

    /** Why the probe could not be written. Cassandra gives a client no reason for a full folder. */
    public static Finding refusedWrite(OutageException failure) {
        Throwable cause = Throwables.getRootCause(failure);
        if (cause instanceof WriteFailureException) {
            return Finding.fail(
                    "Cassandra failed the probe's write, as it fails commits when cdc_raw is full",
                    "Run janusgraph-cdc capture on every node. " + FIX_BLOCKING);
        }
        return Finding.fail(
                String.valueOf(failure.getMessage()),
                cause instanceof UnauthorizedException
                        ? "Let the graph's Cassandra user write to the edgestore."
                        : "Run nodetool status, and start the nodes that are down.");
    }

    public Finding table() {
        return graph.requireCql()
                .heartbeatWriter()
                .renewal()
                .due()
                .map(statement -> Finding.fail(
                        "edgestore has CDC on, but statements that were prepared before it was last altered may lose writes",
                        "Start capture or a worker. If their Cassandra users may not alter the table, run: "
                                + statement))
                .orElseGet(this::cdcFlag);
    }

    private Finding cdcFlag() {
        return graph.requireCql().isCaptured()
                ? Finding.ok("edgestore has CDC on")
                : Finding.fail(
                        "edgestore has CDC off",
                        "Open the graph with storage.cql.cdc=true, or run: ALTER TABLE "
                                + CqlIdentifier.fromInternal(graph.graph().name())
                                        .asCql(true)
                                + ".edgestore WITH cdc = true");
    }
}
