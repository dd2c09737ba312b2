"""USB and network cameras, a phone's browser, and a video file that plays as one.

A new type of camera needs code in this folder only, and a row in the set-up guide's table of cameras:

1. Write a class that fits `sources.Device`, as `usb.UsbCamera` and `network.NetworkCamera` do. Its frames must
   keep coming, even of a still scene, each with a time by the clock that it is given.
2. Return it from `sources.device_named`, for the names that `--camera` and the set-up page will take for it. Test
   for those first, as any other name is taken for a file or a USB camera.
3. If such cameras can be found without being named, add them to `sources.camera_choices` and `sources.camera_listing`.
4. If its address can hold a key, add the scheme to `addresses.SECRET_SCHEMES`.

`camera.Camera` then gives it a thread, watches for stalls and reconnects it.
"""
