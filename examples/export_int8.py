"""Quantize a small Keras network to int8.tflite, with an input in x.npy and TensorFlow Lite's result in y.npy."""

from pathlib import Path

import numpy as np
import tensorflow as tf

tf.keras.utils.set_random_seed(0)
rng, layers = np.random.default_rng(0), tf.keras.layers
network = tf.keras.Sequential(
    [
        tf.keras.Input((1, 64, 4), batch_size=1),
        layers.Conv2D(8, (1, 5), activation="relu"),
        layers.DepthwiseConv2D((1, 3), activation="relu"),
        layers.MaxPooling2D((1, 2)),
        layers.Flatten(),
        layers.Dense(5),
    ]
)
converter = tf.lite.TFLiteConverter.from_keras_model(network)
converter.optimizations = [tf.lite.Optimize.DEFAULT]
converter.representative_dataset = lambda: ([x] for x in rng.normal(size=(16, 1, 1, 64, 4)).astype("f"))
converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS_INT8]
converter.inference_input_type = converter.inference_output_type = tf.int8
Path("int8.tflite").write_bytes(converter.convert())

x = rng.integers(-100, 100, (1, 1, 64, 4), np.int8)
reference_kernels = tf.lite.experimental.OpResolverType.BUILTIN_REF
interpreter = tf.lite.Interpreter("int8.tflite", experimental_op_resolver_type=reference_kernels)
(y,) = interpreter.get_signature_runner()(**{network.inputs[0].name: x}).values()
np.save("x.npy", x)
np.save("y.npy", y)
