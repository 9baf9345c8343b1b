package io.fieldforge.internal.compiler.target.bytecode;

import static java.lang.constant.ConstantDescs.CD_Object;

import java.lang.classfile.ClassFile;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodType;
import java.lang.reflect.RecordComponent;

/** Gives the components of one public record class through generated code. Reflection would add a tenth to a short job's time. */
public abstract class RecordReader {
    RecordReader() {}

    /** The components in their order, with primitives boxed. */
    public abstract Object[] components(Object record);

    public static RecordReader of(Class<?> type) {
        ClassDesc owner = HiddenClasses.descriptor(type);
        RecordComponent[] components = type.getRecordComponents();
        return HiddenClasses.instantiate(
                RecordReader.class,
                HiddenClasses.subclass(
                        RecordReader.class,
                        reader -> reader.withMethodBody(
                                "components",
                                MethodTypeDesc.of(CD_Object.arrayType(), CD_Object),
                                ClassFile.ACC_PUBLIC,
                                code -> {
                                    code.loadConstant(components.length).anewarray(CD_Object);
                                    for (int i = 0; i < components.length; i++) {
                                        Class<?> kind = components[i].getType();
                                        code.dup()
                                                .loadConstant(i)
                                                .aload(1)
                                                .checkcast(owner)
                                                .invokevirtual(
                                                        owner,
                                                        components[i].getName(),
                                                        MethodTypeDesc.of(HiddenClasses.descriptor(kind)));
                                        if (kind.isPrimitive()) {
                                            ClassDesc box = HiddenClasses.descriptor(MethodType.methodType(kind)
                                                    .wrap()
                                                    .returnType());
                                            code.invokestatic(
                                                    box,
                                                    "valueOf",
                                                    MethodTypeDesc.of(box, HiddenClasses.descriptor(kind)));
                                        }
                                        code.aastore();
                                    }
                                    code.areturn();
                                })));
    }
}
