import pytest

from carromcam.hall.broker import read_broker
from carromcam.scoring.storage.hall_store import FILE_NAME, HallStore
from carromcam.scoring.storage.store import Store
from carromcam.system.lock import only_one
from tools import mosquitto

SECRET = "s3cr3t"


@pytest.mark.parametrize(
    ("address", "understood"),
    [
        (" MQTT://Hall.local/ ", ("hall.local:1883", None, None, False)),
        ("192.0.2.1:1884", ("192.0.2.1:1884", None, None, False)),
        (f"mqtts://a%40b:{SECRET}%2F@[::1]", ("[::1]:8883", "a@b", f"{SECRET}/", True)),
    ],
)
def test_an_address_is_read_as_people_type_it(address, understood):
    broker = read_broker(address)
    assert (str(broker), broker.user, broker.password, broker.tls is not None) == understood
    assert SECRET not in repr(broker)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_password_file_is_read_however_it_was_saved(tmp_path, encoding):
    (tmp_path / "password").write_bytes("pass wörd\r\n\r\n".encode(encoding))
    assert read_broker("mqtt://user@host", tmp_path / "password").password == "pass wörd"


@pytest.mark.parametrize("command", [("hall",), ("live", "--table", "1")])
@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([f"http://user:{SECRET}@host"], "not a broker's address"),
        ([f"mqtt://user:{SECRET}/x@host"], "not a broker's address"),
        ([f"mqtt://user:{SECRET}"], "not a broker's address"),
        (["mqtt://a..b"], "not a broker's address"),
        ([""], "not a broker's address"),
        (["mqtt://host", "--mqtt-password-file", "secret"], "needs a user"),
        (["mqtt://user@host", "--mqtt-password-file", "missing"], "password-file does not exist"),
        (["mqtt://user@host", "--mqtt-password-file", "two"], "two has 2 lines"),
        (["mqtt://host", "--mqtt-ca", "secret"], "mqtts://"),
        (["mqtts://host", "--mqtt-ca", "secret"], "secret is not a certificate"),
    ],
)
def test_a_bad_broker_is_refused_before_anything_starts(carromcam, tmp_path, command, words, cause):
    (tmp_path / "secret").write_text(SECRET), (tmp_path / "two").write_text(f"user\n{SECRET}")
    result = carromcam(*command, "--mqtt", *words)
    assert (result.exit_code, cause in result.stderr, SECRET in result.output) == (1, True, False)
    assert not (tmp_path / "user-data").exists()


@pytest.mark.parametrize("words", [["--mqtt", "host"], ["--mqtt", "host", "--table", " "], ["--mqtt-ca", "ca.crt"]])
def test_a_table_needs_both_a_name_and_a_broker(carromcam, words):
    assert carromcam("live", *words).exit_code == 2


def test_a_folder_takes_one_hall_and_leaves_other_files_alone(carromcam, tmp_path):
    words = ("hall", "--mqtt", "127.0.0.1", "--port", 0, "--data", tmp_path)
    with only_one("hall", tmp_path):
        assert "Another carromcam is running" in carromcam(*words).stderr
    with HallStore(tmp_path) as store:
        store.run("PRAGMA user_version = 99")
    assert "newer carromcam" in carromcam(*words).stderr
    with Store(tmp_path) as store:
        pass
    store.path.replace(tmp_path / FILE_NAME)
    assert "another program's database" in carromcam(*words).stderr


def test_the_demo_says_how_to_get_mosquitto(tmp_path, monkeypatch):
    monkeypatch.setattr(mosquitto, "_PLACES", str(tmp_path))
    with pytest.raises(SystemExit, match="apt install mosquitto"):
        mosquitto.Mosquitto(tmp_path)
