/** The settings of {@code cdc.properties}, and the limits. */
package org.janusgraph.cdc.internal.config;
