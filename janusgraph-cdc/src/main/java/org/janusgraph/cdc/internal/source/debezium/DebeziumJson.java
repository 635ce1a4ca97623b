package org.janusgraph.cdc.internal.source.debezium;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import org.janusgraph.cdc.failure.UnreadableException;
import org.jspecify.annotations.Nullable;

/** What one streaming pass finds in a record's key or value, bare or wrapped in {@code schema} and {@code payload}. */
final class DebeziumJson {
    private static final JsonFactory JSON = new JsonFactory();

    byte @Nullable [] row;
    byte @Nullable [] column;
    byte @Nullable [] value;
    boolean hasColumnField;
    boolean deleted;
    long writeTime;
    /** On a cell that was written, its expiry. */
    long deletionTime;

    @Nullable
    String keyspace;

    @Nullable
    String table;

    private boolean hasAfter;

    /** Handles the field whose value the parser stands on, or returns false to skip it. */
    private interface FieldReader {
        boolean read(String name, JsonParser in) throws IOException;
    }

    static DebeziumJson ofKey(byte[] json) {
        DebeziumJson key = new DebeziumJson();
        parse(json, key::readColumn);
        return key;
    }

    static DebeziumJson ofValue(byte[] json) {
        DebeziumJson envelope = new DebeziumJson();
        parse(json, envelope::readEnvelope);
        return envelope;
    }

    private static void parse(byte[] json, FieldReader fields) {
        try (JsonParser parser = JSON.createParser(json)) {
            parser.nextToken();
            if (!readObject(
                    parser, (name, in) -> name.equals("payload") ? readObject(in, fields) : fields.read(name, in))) {
                throw new UnreadableException("not a JSON object");
            }
        } catch (IOException | IllegalArgumentException e) {
            // Jackson's message quotes the record, and the record holds the user's data.
            throw new UnreadableException("not Debezium JSON: " + e.getClass().getSimpleName(), e);
        }
    }

    private static boolean readObject(JsonParser in, FieldReader fields) throws IOException {
        if (in.currentToken() != JsonToken.START_OBJECT) {
            return false;
        }
        for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
            in.nextToken();
            if (!fields.read(name, in)) {
                in.skipChildren();
            }
        }
        return true;
    }

    private boolean readEnvelope(String name, JsonParser in) throws IOException {
        switch (name) {
            case "op":
                deleted = "d".equals(in.getValueAsString());
                return false;
            case "source":
                return readObject(in, this::readSource);
            case "after":
                hasAfter = readObject(in, this::readColumn);
                return hasAfter;
            case "before":
                // ScyllaDB names a deleted cell here. Its old value is never wanted.
                return !hasAfter
                        && readObject(in, (field, image) -> !field.equals("value") && readColumn(field, image));
            default:
                return false;
        }
    }

    private boolean readSource(String name, JsonParser in) throws IOException {
        if (name.equals("keyspace") || name.equals("keyspace_name")) {
            keyspace = in.getValueAsString();
        } else if (name.equals("table") || name.equals("table_name")) {
            table = in.getValueAsString();
        } else if (name.equals("ts_us")) {
            writeTime = in.getValueAsLong();
        }
        return false;
    }

    private boolean readColumn(String name, JsonParser in) throws IOException {
        switch (name) {
            case "key":
                row = readBlob(in);
                return true;
            case "column1":
                hasColumnField = true;
                column = readBlob(in);
                return true;
            case "value":
                value = readBlob(in);
                return true;
            default:
                return false;
        }
    }

    /** Base64, bare or as the {@code value} of a cell object. */
    private byte @Nullable [] readBlob(JsonParser in) throws IOException {
        if (in.currentToken() != JsonToken.START_OBJECT) {
            return readBase64(in);
        }
        byte[] blob = null;
        for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
            in.nextToken();
            if (name.equals("value")) {
                blob = readBase64(in);
            } else if (name.equals("deletion_ts") && in.currentToken().isNumeric()) {
                deletionTime = in.getValueAsLong();
            } else {
                in.skipChildren();
            }
        }
        return blob;
    }

    private static byte @Nullable [] readBase64(JsonParser in) throws IOException {
        return in.currentToken() == JsonToken.VALUE_NULL ? null : in.getBinaryValue();
    }
}
