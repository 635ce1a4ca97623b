/** What the user wrote in {@code cdc.properties}, checked. */
package org.janusgraph.cdc.config;
