package org.janusgraph.cdc.capture.node;

import com.google.common.net.HostAndPort;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.cassandra.config.Config;
import org.apache.cassandra.config.DatabaseDescriptor;
import org.apache.cassandra.config.YamlConfigurationLoader;
import org.janusgraph.cdc.common.CdcConfigurationException;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.error.YAMLException;

/** The node's {@code cassandra.yaml}. Only what capture needs is taken, so the file may be of any release. */
public final class CassandraYaml {
    private static final List<String> FOR_READING = List.of(
            "cluster_name",
            "partitioner",
            "storage_compatibility_mode",
            "transparent_data_encryption_options",
            "max_value_size");

    private final Map<?, ?> values;

    public CassandraYaml(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            if (!(new Yaml(new SafeConstructor(new LoaderOptions())).load(in) instanceof Map<?, ?> map)) {
                throw new IOException("it holds no settings");
            }
            values = map;
        } catch (IOException | YAMLException e) {
            // The parser's message quotes a line, which could be a keystore's password.
            throw new CdcConfigurationException("Cannot read %s, named by %s: %s"
                    .formatted(
                            file, CaptureSettings.CASSANDRA_CONFIG, e instanceof IOException ? e : "it is not YAML"));
        }
    }

    Optional<String> text(String key) {
        return Optional.ofNullable(values.get(key)).map(Object::toString);
    }

    /** Empty if the file leaves it to the node. */
    public Optional<Path> cdcRaw() {
        return text("cdc_raw_directory").map(Path::of);
    }

    /** Where the node takes CQL connections. */
    String address() {
        String host =
                text("rpc_address").filter(name -> !name.equals("0.0.0.0")).orElse("localhost");
        return HostAndPort.fromParts(
                        host, Integer.parseInt(text("native_transport_port").orElse("9042")))
                .toString();
    }

    /** Readies Cassandra's classes in this JVM. They demand folders, and get ones that keep them from the node's data. */
    public void initialiseCassandra(Path unusedFolder) {
        Map<String, Object> settings = new HashMap<>(Map.of(
                "partitioner", "org.apache.cassandra.dht.Murmur3Partitioner",
                "endpoint_snitch", "SimpleSnitch",
                "commitlog_sync", "periodic",
                "commitlog_sync_period", "10s"));
        FOR_READING.stream().filter(key -> values.get(key) != null).forEach(key -> settings.put(key, values.get(key)));
        System.setProperty("cassandra.storagedir", unusedFolder.toString());
        Config.setOverrideLoadConfig(() -> YamlConfigurationLoader.fromMap(settings, Config.class));
        DatabaseDescriptor.toolInitialization();
    }
}
