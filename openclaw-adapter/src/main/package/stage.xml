<?xml version="1.0" encoding="UTF-8"?>
<!-- Makes the package's generated parts: the Maven repository and the shell completion. -->
<project name="stage" default="stage">
  <macrodef name="publish">
    <attribute name="file"/>
    <attribute name="artifact"/>
    <attribute name="suffix"/>
    <sequential>
      <copy file="../@{file}"
          tofile="${stage}/repository/dev/chela/@{artifact}/${version}/@{artifact}-${version}@{suffix}"/>
    </sequential>
  </macrodef>

  <macrodef name="library">
    <attribute name="folder"/>
    <attribute name="artifact" default="@{folder}"/>
    <attribute name="name" default="@{artifact}-${version}"/>
    <attribute name="jar" default="@{name}.jar"/>
    <sequential>
      <publish artifact="@{artifact}" suffix=".pom" file="@{folder}/pom.xml"/>
      <publish artifact="@{artifact}" suffix=".jar" file="@{folder}/target/@{jar}"/>
      <publish artifact="@{artifact}" suffix="-sources.jar" file="@{folder}/target/@{name}-sources.jar"/>
    </sequential>
  </macrodef>

  <target name="stage">
    <delete dir="${stage}"/>
    <publish artifact="chela-parent" suffix=".pom" file="pom.xml"/>
    <publish artifact="chela-bom" suffix=".pom" file="chela-bom/pom.xml"/>
    <library folder="mcp-protocol"/>
    <library folder="mcp-schema"/>
    <library folder="mcp-transport-stdio"/>
    <library folder="mcp-transport-http"/>
    <library folder="mcp-server-annotations"/>
    <library folder="mcp-client"/>
    <library folder="extensions/oauth" artifact="mcp-oauth"/>
    <library folder="extensions/redis" artifact="mcp-redis"/>
    <library folder="extensions/otel" artifact="mcp-otel"/>
    <library folder="extensions/router" artifact="mcp-router"/>
    <library folder="extensions/minilm" artifact="mcp-minilm" jar="lib/mcp-minilm-${version}.jar"/>
    <library folder="chela-cli"/>
    <library folder="openclaw-adapter" name="chela"/>
    <!-- Maven warns about each file that has no checksum. -->
    <checksum algorithm="SHA-1" fileext=".sha1">
      <fileset dir="${stage}/repository"/>
    </checksum>

    <mkdir dir="${stage}/completion"/>
    <java classname="dev.chela.openclaw.cli.ShellCompletion" classpath="target/chela.jar"
        fork="true" failonerror="true">
      <arg file="${stage}/completion/chela.bash"/>
    </java>
  </target>
</project>
