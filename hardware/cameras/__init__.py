"""USB and network cameras, and a video file that plays as one.

A new type of camera needs changes in this folder only:

1. Write a class that fits `sources.Device`, as `usb.UsbCamera` and `network.NetworkCamera` do.
2. Return it from `sources.device_named`, for the names that `--camera` will take for it.
3. If such cameras can be found without being named, add them to `sources.camera_choices` and `sources.camera_listing`.
4. If its address can hold a key, add the scheme to `addresses.SECRET_SCHEMES`.

`camera.Camera` then gives it a thread, watches for stalls and reconnects it.
"""
