<?xml version="1.0"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN"
    "https://checkstyle.org/dtds/configuration_1_3.dtd">
<module name="Checker">
  <module name="FileLength"><property name="max" value="700"/></module>
  <module name="FileTabCharacter"/>
  <module name="TreeWalker">
    <module name="AvoidStarImport"/>
    <module name="UnusedImports"/>
    <module name="UnusedLocalVariable"/>
    <module name="NeedBraces"/>
    <module name="EmptyCatchBlock"/>
    <module name="EqualsHashCode"/>
    <module name="FallThrough"/>
    <module name="ModifierOrder"/>
    <module name="OneTopLevelClass"/>
    <module name="SimplifyBooleanExpression"/>
    <module name="StringLiteralEquality"/>
    <module name="UpperEll"/>
    <module name="MethodName"/>
    <module name="MemberName"/>
    <module name="ConstantName"/>
    <module name="TypeName"><property name="format" value="^(?!.*(Utils?|Manager)$)[A-Z][a-zA-Z0-9]*$"/></module>
    <module name="MethodLength"><property name="max" value="80"/></module>
    <module name="NestedIfDepth"><property name="max" value="2"/></module>
    <!-- The public API: every member has Javadoc that starts with a sentence, and names what it throws. -->
    <module name="MissingJavadocType"/>
    <module name="MissingJavadocMethod"/>
    <module name="JavadocMethod">
      <property name="accessModifiers" value="public"/>
      <property name="allowMissingReturnTag" value="true"/>
      <property name="allowMissingParamTags" value="true"/>
      <property name="validateThrows" value="true"/>
    </module>
  </module>
  <module name="RegexpMultiline">
    <property name="id" value="JavadocSentence"/>
    <property name="format" value="/\*\*[\s*]+(The|An?|As|Whether|This) ([^*]|\*(?!/))*+\*/\s+public (?!(static |final |abstract |sealed )*(class|record|enum|interface) )[^=;{]*\("/>
    <property name="message" value="Start a method's Javadoc with a verb, such as Returns."/>
  </module>
  <module name="SuppressionSingleFilter">
    <property name="checks" value="Javadoc|RegexpMultiline"/>
    <property name="files" value="^(?!.*/(core|kzg|circom|witness|groth16|plonk|stark|tensor|formats|spark)/src/main/java/io/fieldforge/((algebra|codegen|compute|poly|hash|kzg|circom|witness|groth16|plonk|stark|tensor|tensor/argument|tensor/model|formats|spark)/)?\w+\.java$)"/>
  </module>
</module>
