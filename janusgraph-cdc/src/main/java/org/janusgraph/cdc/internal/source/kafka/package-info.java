/** The source adapter for a Kafka topic. */
package org.janusgraph.cdc.internal.source.kafka;
