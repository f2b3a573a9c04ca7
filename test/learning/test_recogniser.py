import numpy as np
import onnxruntime
import torch

from maze_plate_ros.files import parse_yaml
from maze_plate_ros.learning.recogniser.examples import MATCHES, make_examples
from maze_plate_ros.learning.recogniser.training import (
    RecogniserTraining,
    read_recogniser_training,
    save_network,
    train_network,
)
from maze_plate_ros.paths import RECOGNISER


def test_training_lowers_the_loss_and_the_saved_network_acts_as_the_trained_one(tmp_path):
    settings, losses = RecogniserTraining(groups=48, steps=40, batch=4), []
    network = train_network(settings, lambda _, loss: losses.append(loss))
    assert np.mean(losses[-8:]) < 0.85 * np.mean(losses[:8])
    save_network(network, settings, tmp_path / "ball.onnx")
    close_ups = make_examples(8, 1).close_ups[0].astype(np.float32)
    with torch.no_grad():
        clicked = network.summarise(torch.from_numpy(close_ups[:1]))
        expected = network(torch.from_numpy(close_ups), clicked)[0]
    session = onnxruntime.InferenceSession(tmp_path / "ball.onnx")
    actual = session.run(["ratings"], {"close_ups": close_ups, "clicked": clicked.numpy()})[0]
    np.testing.assert_allclose(actual, expected, atol=1e-3)


def test_the_shipped_network_comes_from_its_training_file_and_knows_unseen_examples():
    session = onnxruntime.InferenceSession(RECOGNISER)
    trained = parse_yaml(session.get_modelmeta().custom_metadata_map["training"], RecogniserTraining, "ball.onnx")
    assert trained == read_recogniser_training("ball")
    right = []
    for group in make_examples(64, 12345).close_ups.astype(np.float32):
        blank = np.zeros(session.get_inputs()[1].shape, np.float32)
        clicked = session.run(["summaries"], {"close_ups": group[:1], "clicked": blank})[0]
        odds = session.run(["ratings"], {"close_ups": group[1:], "clicked": clicked})[0][:, 0]
        right.append((odds > 0) == (np.arange(len(odds)) < MATCHES))
    assert np.mean(right) > 0.93
