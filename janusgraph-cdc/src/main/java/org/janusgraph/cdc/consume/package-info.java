/** Reads Kafka and commits finished work. It knows nothing of indexes. */
package org.janusgraph.cdc.consume;
