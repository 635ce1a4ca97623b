/** Debezium's JSON: a record's row and column from its short key, and its value only if that is needed. */
package org.janusgraph.cdc.internal.source.debezium;
