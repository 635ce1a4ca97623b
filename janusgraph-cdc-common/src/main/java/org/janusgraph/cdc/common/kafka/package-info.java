/** What the worker and capture both need of Kafka. */
package org.janusgraph.cdc.common.kafka;
