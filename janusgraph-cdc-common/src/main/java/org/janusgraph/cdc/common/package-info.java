/** What the worker and capture share. It knows neither JanusGraph nor Debezium. */
package org.janusgraph.cdc.common;
