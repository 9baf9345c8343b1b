package io.fieldforge.internal.compiler.target.bytecode;

import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassFile;
import java.lang.constant.ClassDesc;
import java.lang.invoke.MethodHandles;
import java.util.function.Consumer;

/** Makes classes that the garbage collector frees with their last instance. */
final class HiddenClasses {
    private HiddenClasses() {}

    static ClassDesc descriptor(Class<?> type) {
        return ClassDesc.ofDescriptor(type.descriptorString());
    }

    static ClassDesc subclassOf(Class<?> parent) {
        return ClassDesc.of(parent.getName() + "Generated");
    }

    /** A subclass, with a constructor that takes nothing. */
    static byte[] subclass(Class<?> parent, Consumer<ClassBuilder> methods) {
        return ClassFile.of().build(subclassOf(parent), type -> {
            type.withSuperclass(descriptor(parent)).withFlags(ClassFile.ACC_FINAL);
            type.withMethodBody(
                    INIT_NAME,
                    MTD_void,
                    0,
                    code -> code.aload(0)
                            .invokespecial(descriptor(parent), INIT_NAME, MTD_void)
                            .return_());
            methods.accept(type);
        });
    }

    static <T> T instantiate(Class<T> parent, byte[] classFile) {
        try {
            return MethodHandles.lookup()
                    .defineHiddenClass(classFile, true)
                    .lookupClass()
                    .asSubclass(parent)
                    .getDeclaredConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("could not load generated arithmetic", e);
        }
    }
}
