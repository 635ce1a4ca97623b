package org.janusgraph.cdc.testkit.oracle;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexableField;
import org.apache.lucene.index.MultiBits;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.FSDirectory;
import org.apache.lucene.util.Bits;

/** A Lucene index's stored fields, in the shape of Elasticsearch sources. Strings and numbers only. */
final class LuceneDocuments {
    private static final String ID_FIELD = "_____elementid";
    private static final ObjectMapper JSON = new ObjectMapper();

    private LuceneDocuments() {}

    static Map<String, JsonNode> read(IndexDefinition index, Path folder) throws IOException {
        Map<String, JsonNode> sources = new HashMap<>();
        try (Directory directory = FSDirectory.open(folder)) {
            if (!DirectoryReader.indexExists(directory)) {
                return sources;
            }
            try (DirectoryReader reader = DirectoryReader.open(directory)) {
                Bits live = MultiBits.getLiveDocs(reader);
                for (int i = 0; i < reader.maxDoc(); i++) {
                    if (live == null || live.get(i)) {
                        ObjectNode source = source(index, reader.document(i));
                        sources.put(source.remove(ID_FIELD).asText(), source);
                    }
                }
            }
        }
        return sources;
    }

    private static ObjectNode source(IndexDefinition index, Iterable<IndexableField> fields) {
        ObjectNode source = JSON.createObjectNode();
        for (IndexableField field : fields) {
            JsonNode value =
                    JSON.valueToTree(field.numericValue() != null ? field.numericValue() : field.stringValue());
            if (index.isMultiValued(field.name())) {
                source.withArrayProperty(field.name()).add(value);
            } else {
                source.set(field.name(), value);
            }
        }
        return source;
    }
}
