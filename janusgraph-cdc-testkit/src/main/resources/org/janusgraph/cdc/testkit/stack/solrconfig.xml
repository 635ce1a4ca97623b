<config>
  <luceneMatchVersion>8.11.3</luceneMatchVersion>
  <schemaFactory class="ClassicIndexSchemaFactory"/>
  <updateHandler class="solr.DirectUpdateHandler2">
    <!-- A dual-mode commit's partial update reads it. -->
    <updateLog/>
  </updateHandler>
  <requestHandler name="/select" class="solr.SearchHandler"/>
  <updateRequestProcessorChain default="true">
    <processor class="solr.processor.DocExpirationUpdateProcessorFactory">
      <int name="autoDeletePeriodSeconds">2</int>
      <str name="ttlFieldName">ttl</str>
      <str name="expirationFieldName">expire_at</str>
    </processor>
    <processor class="solr.RunUpdateProcessorFactory"/>
  </updateRequestProcessorChain>
</config>
