/** The storage adapter for Cassandra. */
package org.janusgraph.cdc.internal.storage.cql;
