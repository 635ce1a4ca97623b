/** The feed, written to a Kafka topic. */
package org.janusgraph.cdc.internal.feed.kafka;
