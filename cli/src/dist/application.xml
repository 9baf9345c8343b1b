<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>application</id>
  <formats><format>dir</format></formats>
  <includeBaseDirectory>false</includeBaseDirectory>
  <files>
    <file>
      <source>src/dist/fieldforge</source>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
    </file>
    <file>
      <source>src/dist/start-jvm.sh</source>
      <outputDirectory>bin</outputDirectory>
    </file>
    <file><source>../LICENSE</source></file>
  </files>
  <dependencySets>
    <dependencySet><outputDirectory>lib</outputDirectory></dependencySet>
  </dependencySets>
</assembly>
